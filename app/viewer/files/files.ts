// Browsing, adding, saving, and carrying on from an earlier run.
import { basename, dirname, join, resolve } from 'node:path';
import { PROJECT_ENDING } from '../../formats/project/lost.ts';
import { COLOURS } from '../../ui/shapes.ts';
import { gap, hint, row, type Widgets } from '../../ui/widgets.ts';
import { Browser, type Request } from '../browser.ts';
import type { Document } from '../document.ts';
import { unusedName, type Workspace } from '../workspace.ts';
import { Autosave, discardUnsaved, findUnsaved, type Unsaved } from './autosave.ts';
import { unsavedDialog, whenOf } from './dialogs.ts';
import { addRecent, recentFiles } from './state.ts';

const MOST_RECENT = 5;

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

/** Recent files and unsaved work. */
export class Earlier {
  readonly autosave: Autosave;
  private unsaved = findUnsaved();
  private readonly recent = recentFiles().slice(0, MOST_RECENT);

  constructor(private readonly workspace: Workspace) {
    this.autosave = new Autosave(
      () => workspace.document,
      (text) => workspace.say(text, true),
    );
  }

  /** After files have been opened: remembers them, and offers any work that was left on them. */
  async notice({ opened }: Document): Promise<void> {
    const paths = opened.paths
      .filter((path) => !path.startsWith('demo:'))
      .map((path) => resolve(path));
    if (this.unsaved.some(({ path }) => paths.includes(resolve(path)))) return;
    const left = this.unsaved.find(({ files }) => files.some((file) => paths.includes(file)));
    if (left) this.offer(left);
    if (paths.length === 1) await addRecent(paths[0]);
  }

  widgets(open: (path: string) => void): Widgets {
    const { unsaved, recent } = this;
    if (unsaved.length + recent.length === 0) return [];
    return [
      hint('Carry on with'),
      unsaved.map((each) =>
        row({
          label: `Unsaved work on ${each.name}`,
          id: `unsaved ${unsaved.indexOf(each)}`,
          detail: whenOf(each),
          dot: COLOURS.caution,
          onPress: () => this.offer(each),
        }),
      ),
      recent.map((path) =>
        row({
          label: basename(path),
          id: `recent ${path}`,
          note: dirname(path),
          dot: COLOURS.accent,
          onPress: () => open(path),
        }),
      ),
      gap(6),
    ];
  }

  private offer(unsaved: Unsaved): void {
    const { workspace } = this;
    const forget = (): void =>
      void (this.unsaved = this.unsaved.filter((each) => each !== unsaved));
    const close = (): void => workspace.show();
    const onOpened = (document: Document): void => {
      document.work.markRestored(unsaved.name, unsaved.projectPath);
      this.autosave.takeOver(unsaved);
      forget();
    };
    const restore = (): void => {
      close();
      workspace.open([unsaved.path], undefined, { onOpened });
    };
    const discard = (): void => {
      close();
      discardUnsaved(unsaved.path);
      forget();
    };
    workspace.show(unsavedDialog(unsaved, { restore, discard, close }));
  }
}
