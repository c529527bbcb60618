// Questions about a project's files.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { capitalised } from '../../core/text.ts';
import type { OpenOptions } from '../../formats/format.ts';
import { wordLost, type LostFiles } from '../../formats/project/lost.ts';
import { buttons, gap, hint, text } from '../../ui/widgets.ts';
import { Browser } from '../browser.ts';
import type { Dialog } from '../tab.ts';
import type { Unsaved } from './autosave.ts';

type Show = (dialog?: Dialog) => void;

function nearestFolder(path: string): string {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? folder : nearestFolder(folder);
}

export type Finding = Pick<OpenOptions, 'find' | 'acceptChanged' | 'skipMissing'>;

/** `retry` opens the project again, with these as well. */
export function lostDialog(
  project: string,
  { lost, canSkip }: LostFiles,
  show: Show,
  retry: (options: Finding) => void,
): Dialog {
  const hasChanged = lost.some(({ why }) => why === 'changed');
  const find = (): void => {
    const title = `Find ${basename(lost[0].path)}`;
    const request = { title, takesFolder: 'Search this folder', close: () => show() };
    const browser = new Browser({ ...request, onChoose: (path) => retry({ find: [path] }) });
    browser.goTo(nearestFolder(project));
    show(browser);
  };
  const goOn = (options: Finding) => (): void => {
    show();
    retry(options);
  };
  return {
    name: 'lost',
    width: 480,
    level: 0.4,
    widgets: () => [
      text(`${basename(project)} needs a file`, 'text', 'title'),
      text(capitalised(`its file ${wordLost(lost)}.`)),
      hint(
        hasChanged
          ? 'What was deleted or hidden fits only the original. A changed file can be used whole, in the same place.'
          : 'Choose it, or a folder that holds it. It is known by what it holds, whatever its name now.',
      ),
      gap(2),
      buttons(
        { label: 'Find it…', isPrimary: true, onPress: find },
        hasChanged && { label: 'Use the changed file', onPress: goOn({ acceptChanged: true }) },
        canSkip && { label: 'Open without it', onPress: goOn({ skipMissing: true }) },
        { label: 'Cancel', onPress: () => show() },
      ),
    ],
  };
}

export const whenOf = ({ time }: Unsaved): string =>
  time.toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export const unsavedDialog = (
  unsaved: Unsaved,
  { restore, discard, close }: Record<'restore' | 'discard' | 'close', () => void>,
): Dialog => ({
  name: 'unsaved',
  width: 440,
  level: 0.4,
  widgets: () => [
    text('Unsaved work was found', 'text', 'title'),
    text(`A window ended with edits to ${unsaved.name}, from ${whenOf(unsaved)}.`, 'muted'),
    gap(2),
    buttons(
      { label: 'Restore it', isPrimary: true, onPress: restore },
      { label: 'Discard it', onPress: discard },
      { label: 'Later', onPress: close },
    ),
  ],
});
