// Asks for a file, and saves the project.
import { basename, join } from 'node:path';
import { PROJECT_ENDING } from '../../formats/project/lost.ts';
import { Browser, type Request } from '../browser.ts';
import type { Document } from '../document.ts';
import { unusedName, type Workspace } from '../workspace.ts';
import { addRecent } from './state.ts';

export function browse(
  workspace: Workspace,
  request: Omit<Request, 'close'>,
  folder?: string,
): void {
  const browser = new Browser({ ...request, close: () => workspace.show() });
  browser.goTo(folder ?? workspace.document?.work.folder ?? process.cwd());
  workspace.show(browser);
}

function saveTo(workspace: Workspace, document: Document, path: string): void {
  workspace.edit(`Saving ${path}`, document, async (job) => {
    const { opened, forSaving } = document;
    const { edition } = document.work;
    const { saveProject } = await import('../../formats/project/save.ts');
    const notes = await saveProject(path, opened, forSaving, job);
    document.work.markSaved(path, edition);
    workspace.showTitle();
    await addRecent(path);
    if (notes.length === 0) workspace.say(`Saved ${path}`);
    else workspace.say(`Saved ${path}, but ${notes.join('; ')}.`, true);
  });
}

/** Asks for a name if the project has none yet. */
export function save(workspace: Workspace, asksForName = false): void {
  const { document } = workspace;
  if (!document?.orbit) return workspace.say('A map has no edits to save. P saves its picture.');
  const { projectPath, folder, stem } = document.work;
  if (projectPath && !asksForName) return saveTo(workspace, document, projectPath);
  const name = basename(unusedName(join(folder, stem), PROJECT_ENDING));
  browse(workspace, {
    title: 'Save the project',
    saves: { name, ending: PROJECT_ENDING },
    onChoose: (path) => saveTo(workspace, document, path),
  });
}
