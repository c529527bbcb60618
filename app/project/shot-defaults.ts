import { UsageError } from '../core/errors.ts';
import { quoted } from '../core/text.ts';
import { objectsOf, projectIn } from '../scene/group.ts';
import type { SavedView } from '../scene/project.ts';
import type { Scene } from '../scene/scene.ts';
import type { ShotOptions } from './shot-options.ts';

export const givenOf = <T extends object>(options: T): Partial<T> =>
  Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined),
  ) as Partial<T>;

function viewNamed(wanted: string, views: readonly SavedView[]): SavedView {
  const found =
    views.find(({ name }) => name === wanted) ??
    views.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (found) return found;
  const names = views.slice(0, 12).map(({ name }) => quoted(name));
  throw new UsageError(
    `there is no saved view ${quoted(wanted)}; it has ${names.join(', ') || 'none'}`,
  );
}

/** A project's objects, cut and camera stand in for whatever `options` leave out. */
export function withProjectDefaults(
  scene: Scene,
  { savedView, ...options }: ShotOptions & { readonly savedView?: string },
): ShotOptions {
  const project = projectIn(scene);
  const named = savedView === undefined ? undefined : viewNamed(savedView, project?.views ?? []);
  if (!project) return options;
  const pose = named?.pose ?? ((options.eye ?? options.target) ? undefined : project.pose);
  return {
    objects: objectsOf(scene),
    ...structuredClone(pose),
    ...givenOf(options),
    cut: { ...project.cut, ...givenOf(options.cut ?? {}) },
  };
}
