import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { COLOURS } from '../../ui/shapes.ts';
import { gap, hint, row, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import type { Workspace } from '../workspace.ts';
import { Autosave, discardUnsaved, findUnsaved, isWorkOn, type Unsaved } from './autosave.ts';
import { unsavedDialog, whenOf } from './dialogs.ts';
import type { Opening } from './opener.ts';
import { addRecent, inState, recentFiles } from './state.ts';

const MOST_RECENT = 5;

/** Recent files and unsaved work. */
export class Earlier {
  readonly autosave: Autosave;
  private unsaved = findUnsaved();
  private readonly recent = recentFiles().slice(0, MOST_RECENT);

  constructor(
    private readonly workspace: Workspace,
    private readonly open: (path: string, opening?: Opening) => void,
  ) {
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
    if (paths.some((path) => dirname(path) === resolve(inState('unsaved')))) return;
    const left = this.unsaved.find((each) => paths.some((path) => isWorkOn(each, path)));
    if (left) this.offer(left, opened);
    if (paths.length === 1) await addRecent(paths[0]);
  }

  widgets(): Widgets {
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
          onPress: () => this.open(path),
        }),
      ),
      gap(6),
    ];
  }

  /** `opened` is what the work was recognised by, and says where its files are now. */
  private offer(unsaved: Unsaved, opened?: Document['opened']): void {
    const { workspace } = this;
    const find = [...(opened?.files.keys() ?? []), ...(opened?.paths.map(dirname) ?? [])].filter(
      (path) => existsSync(path),
    );
    // With no project, the next save asks for a name.
    const projectPath = [unsaved.projectPath, opened?.projectPath].find(
      (path) => path && basename(path) === unsaved.name && existsSync(path),
    );
    const forget = (): void =>
      void (this.unsaved = this.unsaved.filter((each) => each !== unsaved));
    const close = (): void => workspace.show();
    const onOpened = (document: Document): void => {
      document.work.markRestored(unsaved.name, projectPath);
      this.autosave.takeOver(unsaved);
      forget();
    };
    const restore = (): void => {
      close();
      this.open(unsaved.path, { onOpened, find, standsFor: unsaved.files[0] });
    };
    const discard = (): void => {
      close();
      discardUnsaved(unsaved.path);
      forget();
    };
    workspace.show(unsavedDialog(unsaved, { restore, discard, close }));
  }
}
