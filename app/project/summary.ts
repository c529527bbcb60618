// What `info` and the window's panel say about an opened file.
import type { Pose } from '../core/camera.ts';
import type { Box, Vec3 } from '../core/geometry.ts';
import { counted, grouped, quoted } from '../core/text.ts';
import type { Opened } from '../formats/open.ts';
import { mainPartOf, partsOf } from '../scene/group.ts';
import { mapAxes } from '../scene/positions.ts';
import type { Scene } from '../scene/scene.ts';
import { composeShot } from './shot.ts';
import type { Details } from './kinds/kind.ts';
import { countOf, kindOf, kindsIn, partsByKind, sceneBounds } from './kinds/kinds.ts';

export interface Summary extends Details {
  /** `group` is for parts of several kinds. */
  readonly kind: Scene['kind'];
  readonly format: string;
  readonly count: number;
  readonly bounds: Box;
  readonly frames?: number;
  readonly skipped?: number;
  readonly notes: readonly string[];
}

export function summarise({ scene, format, notes, skipped, sequence }: Opened): Summary {
  const details = partsOf(scene).map((part) => kindOf(part).details(part));
  const degrees = details.flatMap(({ shDegree }) => shDegree ?? []);
  return {
    kind: kindsIn(scene).length > 1 ? 'group' : mainPartOf(scene).kind,
    format,
    count: countOf(scene),
    bounds: sceneBounds(scene),
    ...details[0],
    ...(degrees.length > 0 && { shDegree: Math.max(...degrees) }),
    frames: sequence?.frames,
    skipped,
    notes,
  };
}

/** What `render` takes as up, and the camera that it uses when given none. A map has neither. */
export function outlookOf(scene: Scene): { up?: Vec3; view?: Pose } {
  const { pose, subject } = composeShot(scene);
  return pose && subject ? { up: mapAxes((k) => subject.up[k] + 0), view: pose } : {};
}

/** Such as "1,200 triangles, 30,000 splats". */
export const contentsOf = (scene: Scene): string =>
  partsByKind(scene)
    .map(({ kind, parts }) => {
      const count = parts.reduce((sum, part) => sum + kind.count(part.scene), 0);
      return counted(count, kind.unit);
    })
    .join(', ');

const DIRECTIONS: Record<string, string> = {
  R: 'right',
  L: 'left',
  U: 'up',
  D: 'down',
  F: 'forward',
  B: 'back',
};

/** Enough decimals to tell the two ends apart, however far from the origin they are. */
function corner(point: Vec3, { min, max }: Box): string {
  const extent = Math.max(...max.map((high, axis) => high - min[axis])) || 1;
  const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(extent)), 0), 20);
  return point.map((value) => Number(value.toFixed(decimals))).join(', ');
}

/** The summary for people, as names and values. */
export function factsOf(
  opened: Opened,
  mostNames = Infinity,
): (readonly [name: string, value: string])[] {
  const { format, bounds, axes, shDegree, antialiasVariance, frames, layers, ...mesh } =
    summarise(opened);
  const someOf = (names: readonly string[] = []): string =>
    names.slice(0, mostNames).map(quoted).join(', ') +
    (names.length > mostNames ? ` and ${names.length - mostNames} more` : '');
  const facts = {
    Holds: contentsOf(opened.scene),
    Lines: mesh.lines && grouped(mesh.lines),
    Points: mesh.points && grouped(mesh.points),
    Format: format,
    Animations: someOf(mesh.animations),
    Variants: someOf(mesh.variants),
    Frames: frames && grouped(frames),
    Harmonics: shDegree === undefined ? undefined : `degree ${shDegree}`,
    'Anti-aliased': antialiasVariance && `variance ${antialiasVariance}`,
    Layers: layers && grouped(layers.length),
    Axes: axes && Array.from(axes, (letter) => DIRECTIONS[letter]).join(', '),
    From: corner(bounds.min, bounds),
    To: corner(bounds.max, bounds),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value] as const] : []));
}
