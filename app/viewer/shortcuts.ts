// The keys that work in every tab.
import type { InputEvent } from '../core/input.ts';
import { DEMO_NAMES } from './cards.ts';
import { renderCommand } from './command-line.ts';
import { save } from './files/files.ts';
import type { Hud } from './hud.ts';
import { nextOf, TAB_NAMES, type Tab, type TabName } from './tab.ts';
import type { Workspace } from './workspace.ts';

/** What the keys need of the window. */
interface Viewer {
  readonly workspace: Workspace;
  readonly hud: Hud;
  readonly tab: Tab;
  wantedTab: TabName;
  wantsScreenshot: boolean;
  card?: string;
  open(paths: readonly string[]): void;
  browse(): void;
  togglePanel(): void;
  askToQuit(): void;
}

function dismiss(viewer: Viewer): void {
  const { workspace } = viewer;
  if (!viewer.card && workspace.loading.progress?.title) workspace.loading.cancel();
  viewer.card = workspace.notice = undefined;
}

/** Returns whether the event was one of them. */
export function runShortcut(viewer: Viewer, event: InputEvent): boolean {
  const { workspace } = viewer;
  const { document, viewport } = workspace;
  let name = event.type === 'character' ? event.text.toLowerCase() : '';
  if (
    event.type === 'key' &&
    event.down &&
    (event.control || event.key === 'escape' || event.key === 'space')
  )
    name = `<${event.shift && event.key === 'z' ? 'y' : event.key}>`;
  const isShifted = event.type === 'key' && event.shift;
  const copy = () =>
    document && workspace.copy(viewer.tab.command?.() ?? renderCommand(document, viewport));
  const shortcuts: Partial<Record<string, () => unknown>> = {
    ...Object.fromEntries(DEMO_NAMES.map((demo, i) => [i + 1, () => viewer.open([demo])])),
    '?': () => (viewer.card = viewer.card === 'keys' ? undefined : 'keys'),
    '/': () => viewer.hud.panes.focusField(),
    c: copy,
    f: () => document?.frame(viewport),
    h: () => viewer.togglePanel(),
    o: () => viewer.browse(),
    p: () => (viewer.wantsScreenshot = true),
    t: () => (viewer.wantedTab = nextOf(TAB_NAMES, viewer.wantedTab)),
    u: () => document?.standOnNextAxis(viewport),
    '<c>': copy,
    '<o>': () => viewer.browse(),
    '<q>': () => viewer.askToQuit(),
    '<s>': () => save(workspace, isShifted),
    '<y>': () => workspace.retrace('redo'),
    '<z>': () => workspace.retrace('undo'),
    '<space>': () => document?.timeline.togglePlaying(),
    '<escape>': () => dismiss(viewer),
  };
  shortcuts[name]?.();
  return name in shortcuts;
}
