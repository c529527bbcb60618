// GLFW has no file dialog, so the window has a small one of its own.
import { readdirSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { grouped } from '../core/text.ts';
import { EXTENSIONS } from '../formats/registry.ts';
import { listDrives } from '../native/drives.ts';
import { COLOURS } from '../ui/shapes.ts';
import { buttons, choice, hint, row, text, type Widgets } from '../ui/widgets.ts';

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

export class Browser {
  folder = '';
  private entries: readonly Entry[] = [];
  private drives: readonly string[] = [];
  private problem?: string;

  constructor(
    private readonly onChoose: (path: string) => void,
    private readonly onCancel: () => void,
    private readonly findDrives = listDrives,
  ) {}

  goTo(folder: string): void {
    this.folder = folder;
    this.drives = this.findDrives();
    [this.entries, this.problem] = [[], undefined];
    try {
      this.entries = entriesOf(folder);
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  widgets(): Widgets {
    const { folder, entries, drives, problem } = this;
    return [
      text('Open a file', 'text', 'title'),
      text(folder, 'muted', 'code'),
      buttons(
        {
          label: 'Up',
          isDisabled: dirname(folder) === folder,
          onPress: () => this.goTo(dirname(folder)),
        },
        { label: 'Open this folder as a sequence', onPress: () => this.onChoose(folder) },
        { label: 'Cancel', onPress: this.onCancel },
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
        : entries.length === 0 && hint('There is nothing here that vitrail opens.'),
      entries.slice(0, MOST_ENTRIES).map(({ name, isFolder }) =>
        row({
          label: isFolder ? `${name}/` : name,
          id: `entry ${name}`,
          dot: isFolder ? 'hollow' : COLOURS.accent,
          onPress: () =>
            isFolder ? this.goTo(join(folder, name)) : this.onChoose(join(folder, name)),
        }),
      ),
      entries.length > MOST_ENTRIES &&
        hint(
          `${grouped(entries.length - MOST_ENTRIES)} more are not listed. Drop one on the window.`,
        ),
    ];
  }
}
