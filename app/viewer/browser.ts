// GLFW has no file dialog, so the window has a small one of its own.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { grouped } from '../core/text.ts';
import { EXTENSIONS } from '../formats/registry.ts';
import { listDrives } from '../native/drives.ts';
import { COLOURS } from '../ui/shapes.ts';
import { buttons, choice, field, hint, row, text, type Widgets } from '../ui/widgets.ts';
import type { Dialog } from './tab.ts';

const MOST_ENTRIES = 2000;
const collator = new Intl.Collator('en', { numeric: true });

export const isCameraFile = (path: string): boolean =>
  /(^|[\\/])((cameras|images)\.(json|txt|bin)|transforms\w*\.json)$/i.test(path);

interface Entry {
  readonly name: string;
  readonly isFolder: boolean;
}

/** A link may loop, or lead where we may not look, as several in a Windows home folder do. */
function leadsToFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    return false;
  }
}

function entriesOf(folder: string): Entry[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .map((entry) => ({
      name: entry.name,
      isFolder: entry.isSymbolicLink()
        ? leadsToFolder(join(folder, entry.name))
        : entry.isDirectory(),
    }))
    .filter(
      ({ name, isFolder }) =>
        isFolder || EXTENSIONS.includes(extname(name).toLowerCase()) || isCameraFile(name),
    )
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || collator.compare(a.name, b.name));
}

/** As people type or paste one: relative, from ~, or in the quotes that Windows copies it with. */
export const typedPath = (typed: string, folder: string): string =>
  resolve(
    folder,
    typed
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2')
      .replace(/^~(?=$|[\\/])/, () => homedir()),
  );

export interface Request {
  readonly title: string;
  /** The label of a button that chooses the folder itself. */
  readonly takesFolder?: string;
  readonly hidesFiles?: boolean;
  /** Set to ask for a name to save under. */
  readonly saves?: { readonly name: string; readonly ending: string };
  readonly onChoose: (path: string) => void;
  readonly close: () => void;
}

export class Browser implements Dialog {
  readonly width = 560;
  readonly level = 0;
  /** It changes with the folder, which so starts at the top of its list. */
  name = '';
  readonly focuses: string;
  private folder = '';
  private path = '';
  private saveName: string;
  private entries: readonly Entry[] = [];
  private drives: readonly string[] = [];
  private problem?: string;

  constructor(
    private readonly request: Request,
    private readonly findDrives = listDrives,
  ) {
    this.saveName = request.saves?.name ?? '';
    this.focuses = request.saves ? 'Save as' : 'Path';
  }

  goTo(folder: string): void {
    this.folder = folder;
    this.name = `browser ${folder}`;
    this.path = folder.endsWith(sep) ? folder : folder + sep;
    this.drives = this.findDrives();
    [this.entries, this.problem] = [[], undefined];
    const { hidesFiles, saves } = this.request;
    const isOffered = ({ name, isFolder }: Entry): boolean =>
      isFolder || (!hidesFiles && name.toLowerCase().endsWith(saves?.ending ?? ''));
    try {
      this.entries = entriesOf(folder).filter(isOffered);
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  widgets(): Widgets {
    const { folder, drives, problem, request, savePath } = this;
    const { title, takesFolder, saves, close } = request;
    const replaces = !!savePath && existsSync(savePath);
    const entries = this.matches();
    return [
      text(title, 'text', 'title'),
      field({
        label: 'Path',
        isLabelled: true,
        value: this.path,
        onChange: (path) => ([this.path, this.problem] = [path, undefined]),
        onEnter: () => this.follow(),
      }),
      saves &&
        field({
          label: 'Save as',
          isLabelled: true,
          selectsAll: true,
          value: this.saveName,
          onChange: (name) => (this.saveName = name),
          // Enter alone never replaces a file.
          onEnter: () => this.savePath && !existsSync(this.savePath) && this.choose(this.savePath),
        }),
      replaces && text('A file of that name is already there.', 'caution', 'small'),
      buttons(
        {
          label: 'Up',
          isDisabled: dirname(folder) === folder,
          onPress: () => this.goTo(dirname(folder)),
        },
        !!takesFolder && { label: takesFolder, onPress: () => this.chooseFolder() },
        !!saves && {
          label: replaces ? 'Replace it' : 'Save here',
          isPrimary: true,
          isDisabled: !savePath,
          onPress: () => this.choose(savePath!),
        },
        { label: 'Cancel', onPress: close },
      ),
      // No folder holds Windows' drives, so "Up" never reaches another.
      drives.length > 0 &&
        choice(
          'Drive',
          drives,
          drives.find((each) => folder.toUpperCase().startsWith(each)) ?? '',
          (drive) => this.goTo(drive),
        ),
      problem
        ? text(problem, 'wrong', 'small')
        : this.entries.length === 0 &&
          !saves &&
          !request.hidesFiles &&
          hint('There is nothing here that vitrail opens.'),
      entries.slice(0, MOST_ENTRIES).map(({ name, isFolder }) =>
        row({
          label: isFolder ? `${name}/` : name,
          id: `entry ${name}`,
          dot: isFolder ? 'hollow' : COLOURS.accent,
          onPress: () => this.enter(join(folder, name)),
        }),
      ),
      entries.length > MOST_ENTRIES &&
        hint(
          `${grouped(entries.length - MOST_ENTRIES)} more are not listed. Type the start of a name.`,
        ),
    ];
  }

  /** What has been typed after the folder that is listed, unless that has been changed too. */
  private get added(): string | undefined {
    const start = this.folder.endsWith(sep) ? this.folder : this.folder + sep;
    return this.path.startsWith(start) ? this.path.slice(start.length) : undefined;
  }

  /** A whole path that is pasted after the folder's stands for itself. */
  private get typed(): string {
    return typedPath(this.added ?? this.path, this.folder);
  }

  private get savePath(): string | undefined {
    const { saves } = this.request;
    if (!saves || !this.saveName.trim()) return undefined;
    const path = typedPath(this.saveName, this.typed);
    return path.toLowerCase().endsWith(saves.ending) ? path : path + saves.ending;
  }

  private matches(): readonly Entry[] {
    const start = this.added?.toLowerCase() ?? '';
    return this.entries.filter(({ name }) => name.toLowerCase().startsWith(start));
  }

  /** The start of a name will do, if only one has it. */
  private follow(): void {
    const { typed, folder } = this;
    const matches = this.added ? this.matches() : [];
    if (existsSync(typed)) this.enter(typed);
    else if (matches.length === 1) this.enter(join(folder, matches[0].name));
    else if (matches.length === 0) this.problem = `${typed}: no such file or folder`;
  }

  private enter(path: string): void {
    if (leadsToFolder(path)) this.goTo(path);
    else if (this.request.saves) {
      this.goTo(dirname(path));
      this.saveName = basename(path);
    } else if (this.request.hidesFiles) this.problem = `${path}: it is not a folder`;
    else this.choose(path);
  }

  private chooseFolder(): void {
    const { typed } = this;
    if (leadsToFolder(typed)) this.choose(typed);
    else this.problem = `${typed}: no such folder`;
  }

  private choose(path: string): void {
    this.request.close();
    this.request.onChoose(path);
  }
}
