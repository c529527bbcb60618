// Which of a mesh's animations and material variants a view shows.
import type { View } from '../core/view.ts';
import type { Clip, MeshScene, Part } from './mesh.ts';

/** Chooses the pose that the file stores. */
export const NO_ANIMATION = 'none';

const STILL: Clip = { duration: 0, channels: [] };

function named<T extends { name: string }>(list: readonly T[], name?: string): T | undefined {
  for (const each of list) if (each.name === name) return each;
  // Files that are shown together may spell one name in different cases.
  for (const each of list) if (name && each.name.toLowerCase() === name.toLowerCase()) return each;
  return undefined;
}

/** Of several files in a picture, one that lacks the chosen name shows its default. */
export const clipOf = (scene: MeshScene, { animation }: Partial<View>): Clip =>
  named(scene.animations, animation) ?? (animation === NO_ANIMATION ? STILL : scene);

export const partsShown = (scene: MeshScene, { variant }: Partial<View>): readonly Part[] =>
  (named(scene.variants, variant) ?? scene).parts;
