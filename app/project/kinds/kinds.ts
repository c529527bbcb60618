// The kinds of scene, and what a scene of several parts gets from theirs.
import type { Box } from '../../core/geometry.ts';
import { VIEW_MODES, type View } from '../../core/view.ts';
import { partsOf, withParts } from '../../scene/group.ts';
import type { Part } from '../../scene/part-view.ts';
import type { Asset, Scene } from '../../scene/scene.ts';
import type { Animation, Kind, Tool } from './kind.ts';
import { mesh } from './mesh.ts';
import { points } from './points.ts';
import { placedBounds } from './spatial.ts';
import { splats } from './splats.ts';
import { streamed } from './streamed.ts';
import { tiles } from './tiles.ts';

/** In drawing order: what writes depth comes before what is blended against it. */
const KINDS = { tiles, mesh, points, splats } satisfies {
  [Name in Asset['kind']]: Kind<Extract<Asset, { kind: Name }>>;
};

export const kindOf = (asset: Pick<Asset, 'kind'>): Kind =>
  'stream' in asset && asset.stream ? streamed : KINDS[asset.kind];

/** The kinds that a scene has, in drawing order, each with its parts. */
export function partsByKind(scene: Scene): { kind: Kind; parts: Part<Asset>[] }[] {
  const all = partsOf(scene).map((part, index) => ({ scene: part, index }));
  return [...Object.values(KINDS), streamed]
    .map((kind: Kind) => ({ kind, parts: all.filter((part) => kindOf(part.scene) === kind) }))
    .filter(({ parts }) => parts.length > 0);
}

export const kindsIn = (scene: Scene): Kind[] => partsByKind(scene).map(({ kind }) => kind);

export const countOf = (scene: Scene): number =>
  partsOf(scene).reduce((sum, part) => sum + kindOf(part).count(part), 0);

export const sceneBounds = (scene: Scene): Box =>
  scene.kind === 'group' ? placedBounds(scene) : kindOf(scene).bounds(scene);

export const modesFor = (scene: Scene): View['mode'][] =>
  VIEW_MODES.filter((mode) => kindsIn(scene).some(({ modes }) => modes.includes(mode)));

export const hasTool = (scene: Scene, tool: Tool): boolean =>
  kindsIn(scene).some(({ tools }) => tools.includes(tool));

export const hasDrafts = (scene: Scene): boolean => kindsIn(scene).some((kind) => kind.hasDrafts);

export const withOwnNames = <Given extends Partial<View>>(scene: Scene, view: Given): Given =>
  partsByKind(scene).reduce(
    (named, { kind, parts }) => ({
      ...named,
      ...kind.choose?.(
        parts.map((part) => part.scene),
        view,
      ),
    }),
    view,
  );

/** The scene as this view poses it, for framing. */
export function posedScene(scene: Scene, view: Partial<View>): Scene {
  const parts = partsOf(scene);
  const posed = parts.map((part) => kindOf(part).posed?.(part, view) ?? part);
  return posed.every((part, index) => part === parts[index]) ? scene : withParts(scene, posed);
}

export function animationOf(scene: Scene, view: Partial<View> = {}): Animation {
  const all = partsOf(scene).flatMap((part) => kindOf(part).animation?.(part, view) ?? []);
  return {
    duration: Math.max(0, ...all.map(({ duration }) => duration)),
    differs: (before, now) => all.some((each) => each.differs(before, now)),
  };
}
