// The name and the folder of a file that is to be written.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { field, hint, text, type Button, type Widgets } from '../../ui/widgets.ts';
import { typedPath } from '../browser.ts';
import type { Document } from '../document.ts';
import { browse } from '../files/files.ts';
import { unusedName, type Workspace } from '../workspace.ts';

/** One that is typed gives way to that of the chosen format. */
const ENDINGS = /\.((compressed\.)?ply|spz|sog|splat|glb|png|mp4|webm)$/i;

export class Destination {
  private folder?: string;
  /** Until one is typed, it is one that no file has. */
  private name?: string;

  constructor(
    private readonly workspace: Workspace,
    private readonly document: Document,
    /** What follows the scan's own name, and the format's ending. */
    private readonly usual: () => { suffix: string; ending: string },
  ) {}

  get path(): string {
    const { document, name } = this;
    const folder = typedPath(this.folder ?? '', document.work.folder);
    const { suffix, ending } = this.usual();
    if (!name?.trim()) return unusedName(join(folder, document.work.stem + suffix), ending);
    const path = typedPath(name, folder);
    return path.replace(ENDINGS, '') + ending;
  }

  widgets(): Widgets {
    const { path, workspace } = this;
    const isFolder = existsSync(dirname(path));
    const choose = (): void =>
      browse(
        workspace,
        {
          title: 'Choose a folder',
          takesFolder: 'Use this folder',
          hidesFiles: true,
          onChoose: (to) => (this.folder = to),
        },
        isFolder ? dirname(path) : undefined,
      );
    return [
      field({
        label: 'File',
        isLabelled: true,
        selectsAll: true,
        value: this.name ?? basename(path),
        onChange: (name) => (this.name = name),
      }),
      field({
        label: 'Folder',
        isLabelled: true,
        value: this.folder ?? this.document.work.folder,
        onChange: (folder) => (this.folder = folder),
        button: { icon: 'folder', label: 'Choose a folder…', onPress: choose },
      }),
      this.name !== undefined &&
        this.name !== basename(path) &&
        hint(`It will be ${basename(path)}`),
      !isFolder && text('There is no such folder.', 'caution', 'small'),
      existsSync(path) && text('A file of that name is already there.', 'caution', 'small'),
    ];
  }

  /** `write` is told whether the user has been shown that it replaces a file. */
  button(
    label: string,
    write: (path: string, replaces: boolean) => void,
    isDisabled = false,
  ): Button {
    const { path } = this;
    const replaces = existsSync(path);
    return {
      label: replaces ? 'Replace it' : label,
      isPrimary: true,
      isDisabled: isDisabled || !!this.workspace.saving.progress,
      onPress: () => write(path, replaces),
    };
  }
}
