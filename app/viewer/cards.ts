// What floats over the picture: the welcome, the keys, progress and notices.
import { capitalised } from '../core/text.ts';
import { DEMOS } from '../demos/demos.ts';
import {
  buttons,
  facts,
  gap,
  hint,
  meter,
  text,
  type Button,
  type Widgets,
} from '../ui/widgets.ts';
import { save } from './files/files.ts';
import type { TaskSlot } from './tasks.ts';
import type { Workspace } from './workspace.ts';

export const DEMO_NAMES = [...DEMOS.keys()];

const demoButtons = (open: (path: string) => void): Button[] =>
  DEMO_NAMES.map((name) => ({
    label: capitalised(name.replace('demo:', '')),
    onPress: () => open(name),
  }));

export const welcomeCard = (
  open: (path: string) => void,
  browse: () => void,
  earlier: Widgets,
): Widgets => [
  text('Welcome to vitrail', 'text', 'title'),
  text('Drop a splat scan, point cloud, mesh or Tiled map on this window, or try a demo.', 'muted'),
  gap(2),
  buttons({ label: 'Open a file…', isPrimary: true, onPress: browse }, ...demoButtons(open)),
  earlier,
  hint('Drag to look around. Press ? for the keys.'),
];

export const KEYS = [
  ['Drag, arrows', 'Orbit, or pan a map'],
  ['Right-drag, Shift-drag', 'Pan'],
  ['Ctrl-drag', 'Look around'],
  ['Scroll', 'Zoom'],
  ['W A S D Q E', 'Fly; faster with Shift'],
  ['Click', 'Explain the pixel; inspect a map'],
  ['Double-click', 'Orbit about that surface'],
  ['F', 'Frame the subject'],
  ['U', 'Next up axis; first, upside down'],
  ['M', 'Next view mode, or comparison'],
  ['V', 'Walk or orbit; comma and full stop set the speed'],
  ['N', 'Top, front, side, perspective'],
  ['G', 'Grid'],
  ['/', "Find a map's object"],
  ['Space', 'Play or pause'],
  ['[  ]', 'Last or next camera, stage, command or lab'],
  ['1 to 4', 'The demos'],
  ['O, P', 'Open a file; save a screenshot'],
  ['C', 'Copy this view as a command'],
  ['Ctrl-Z, Ctrl-Shift-Z', 'Undo and redo an edit'],
  ['Ctrl-S, Ctrl-Shift-S', 'Save the project, or save it as'],
  ['R, L, B', 'Select by rectangle, lasso or brush'],
  ['Ctrl-A, Ctrl-Shift-A, I', 'Select all, none or the rest'],
  ['Delete', 'Delete what is selected'],
  ['Ctrl-D, Ctrl-E', 'Duplicate an object; export'],
  ['K', "Add a key to the camera's path"],
  ['Esc', 'Back to the Look tool'],
  ['T, H', 'Next tab; hide or show the panel'],
  ['Tab, Enter, arrows', 'Use the panel; Esc leaves it'],
  ['Ctrl-Q', 'Quit'],
] as const;

export const keysCard = (close: () => void): Widgets => [
  text('Keys', 'text', 'title'),
  facts(KEYS),
  buttons({ label: 'Close', onPress: close }),
];

/** What the user asked for, which waits because it would lose work. */
export interface Question {
  readonly title: string;
  /** Whether it would also stop an export. */
  readonly endsExport: boolean;
  readonly answer: string;
  readonly proceed: () => void;
}

/** No key but Escape answers it until Tab has chosen a button, so a slip cannot. */
export function questionCard(
  { title, endsExport, answer, proceed }: Question,
  workspace: Workspace,
  cancel: () => void,
): Widgets {
  const { saving, document, unsaved } = workspace;
  return [
    text(title, 'text', 'title'),
    endsExport && saving.progress
      ? text(
          'An export is still running, and would leave no file. Wait, and this goes ahead when it has finished.',
          'muted',
        )
      : text(
          unsaved
            ? `Your edits to ${document?.work.name} have not been saved, and would be lost.`
            : 'This goes ahead when the last edit has finished.',
          'muted',
        ),
    gap(2),
    buttons(
      { label: 'Keep working', isPrimary: true, onPress: cancel },
      unsaved && { label: 'Save first', onPress: () => save(workspace) },
      { label: answer, onPress: proceed },
    ),
  ];
}

/** A task that is over sooner than this never flashes up. */
const PATIENCE_MS = 200;

function progressOf(slot: TaskSlot): Widgets | undefined {
  const { title = '', activity = '', fraction = 0, started = 0 } = slot.progress ?? {};
  if (!title || performance.now() - started < PATIENCE_MS) return undefined;
  return [
    text(title, 'text', 'strong'),
    meter({ label: activity, text: `${Math.round(100 * fraction)}%`, share: fraction }),
    buttons({ label: 'Cancel', onPress: () => slot.cancel() }),
  ];
}

export function statusCard(workspace: Workspace): Widgets | undefined {
  const { notice, tasks } = workspace;
  return (
    tasks.map(progressOf).find(Boolean) ??
    (notice && [
      text(notice.text, notice.isError ? 'wrong' : 'text'),
      notice.until === Infinity &&
        buttons({ label: 'Dismiss', onPress: () => (workspace.notice = undefined) }),
    ])
  );
}
