// A project names its files from its own folder, with forward slashes on every system.
import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export const isDemo = (path: string): boolean => path.startsWith('demo:');

const inRealFolder = async (path: string): Promise<string> =>
  join(await realpath(dirname(path)).catch(() => dirname(path)), basename(path));

/** Where a project really lies, behind any links. It need not exist yet. */
const folderOf = async (project: string): Promise<string> =>
  dirname(await realpath(project).catch(() => inRealFolder(resolve(project))));

export async function storedPath(project: string, file: string): Promise<string> {
  if (isDemo(file)) return file;
  const folder = await folderOf(project);
  const typed = relative(dirname(project), file);
  // A link inside the folder moves with it, so it is kept. ".." is right only between real folders.
  const isInside =
    typed.split(sep)[0] !== '..' &&
    !isAbsolute(typed) &&
    folder === dirname(await inRealFolder(resolve(project)));
  const way = isInside ? typed : relative(folder, await inRealFolder(resolve(file)));
  return (way === '' || isDemo(way) ? `./${way}` : way).split(sep).join('/');
}

export const pathFrom = async (project: string, stored: string): Promise<string> =>
  isDemo(stored) ? stored : resolve(await folderOf(project), stored);
