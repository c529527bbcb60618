// Several files in one scene. The first gives the axes, and the others are turned to agree.
import { UsageError } from '../core/errors.ts';
import { IDENTITY, type Box, type Transform } from '../core/geometry.ts';
import type { SceneObject } from '../core/view.ts';
import { standingAxes } from './axes.ts';
import { shownUp } from './placed.ts';
import { boundsOf, cornersOf } from './positions.ts';
import type { Project, ProjectObject, World } from './project.ts';
import type { Asset, GroupScene, Scene } from './scene.ts';
import { changeOfAxes, transformPoint } from './transform.ts';

type Part = GroupScene['parts'][number];

/** A group that a project has arranged. It is drawn as that says, unless a view says otherwise. */
interface ProjectScene extends GroupScene {
  readonly project: Project;
}

export const partsOf = (scene: Scene): readonly Asset[] =>
  scene.kind === 'group' ? scene.parts : [scene];

/** One file is a group only if it has splats and a mesh. It then counts as splats. */
export const mainPartOf = (scene: Scene): Asset => partsOf(scene)[0];

export const projectIn = (scene: Scene): Project | undefined =>
  (scene as Partial<ProjectScene>).project;

/** How each part lies when the scene is opened. */
export const objectsOf = (scene: Scene): readonly SceneObject[] =>
  projectIn(scene)?.objects ??
  (scene.kind === 'group' ? scene.transforms : [IDENTITY]).map((transform) => ({ transform }));

export function asPart(asset: Asset): Part {
  if (asset.kind !== 'tiles') return asset;
  throw new UsageError(
    'a map cannot share a scene with other files; a .world file places maps together',
  );
}

/** A map's Y is down, as PLY's is. */
export const worldOf = (first: Asset): World =>
  first.kind === 'tiles'
    ? { axes: 'RDF', up: [0, -1, 0] }
    : { axes: first.axes, up: first.up, foundUp: first.foundUp };

function uprightIn(world: World, part: Asset): Transform {
  const own = worldOf(part);
  // Files of one convention may be parts of one place, which no guess may turn apart.
  if (standingAxes(own) === standingAxes(world)) return IDENTITY;
  const [from, to] = [own, world].map((each) => standingAxes({ ...each, up: shownUp(each) }));
  return from === to ? IDENTITY : changeOfAxes(from, to);
}

/** `name`, numbered if one of `others` has it. */
export function unusedName(name: string, others: readonly { name: string }[]): string {
  const taken = new Set(others.map((each) => each.name));
  let found = name;
  for (let copy = 2; taken.has(found); copy++) found = `${name.replace(/ \d+$/, '')} ${copy}`;
  return found;
}

/** An object for each asset of a file, named apart from `others`. */
export function objectsFrom(
  { path, name, scene }: { path: string; name: string; scene: Scene },
  world: World,
  others: readonly ProjectObject[],
): ProjectObject[] {
  const made: ProjectObject[] = [];
  for (const [part, asset] of partsOf(scene).entries()) {
    const transform = uprightIn(world, asset);
    made.push({ name: unusedName(name, [...others, ...made]), file: path, part, transform });
  }
  return made;
}

/** A project is arranged again at each edit, and its assets never change. */
const measured = new WeakMap<Part, Box>();

function cornersOfPart(part: Part) {
  if (!measured.has(part)) measured.set(part, boundsOf(part.positions, part.origin));
  return cornersOf(measured.get(part)!);
}

function groupOf(
  parts: Part[],
  transforms: Transform[],
  world: World,
  up = shownUp(world),
): GroupScene {
  const axes = standingAxes(world);
  const origin = transformPoint(transforms[0], parts[0].origin);
  const corners = parts.flatMap((part, index) =>
    cornersOfPart(part).flatMap((corner) =>
      transformPoint(transforms[index], corner).map((value, k) => value - origin[k]),
    ),
  );
  const positions = Float32Array.from(corners);
  return { kind: 'group', parts, transforms, axes, origin, up, positions };
}

export function combineScenes(given: readonly Scene[]): Scene {
  if (given.length === 1) return given[0];
  const parts = given.flatMap(partsOf).map(asPart);
  const world = worldOf(parts[0]);
  const transforms = parts.map((part) => uprightIn(world, part));
  return groupOf(parts, transforms, world);
}

/** The scene that a renderer loads, given an asset for each of the project's objects. */
export function arrangeScene(project: Project, assets: readonly Asset[]): Scene {
  const { objects, world, up } = project;
  if (assets.length === 1 && assets[0].kind === 'tiles') return assets[0];
  const transforms = objects.map(({ transform }) => transform);
  const group = groupOf(assets.map(asPart), transforms, world, up);
  return { ...group, project } as ProjectScene;
}

/** The same arrangement, of other frames or poses of its parts. */
export function withParts(scene: Scene, parts: readonly Asset[]): Scene {
  const project = projectIn(scene);
  return project ? arrangeScene(project, parts) : combineScenes(parts);
}
