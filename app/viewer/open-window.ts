import { inOneLine, withVulkan, type DeviceOptions } from '../headless/session.ts';
import { Renderer } from '../gpu/renderer.ts';
import type { Values } from '../labs/controls.ts';
import type { DebugMessage } from '../native/debug-callback.ts';
import { returnLargeBlocks } from '../native/heap.ts';
import { Display } from '../native/window.ts';
import { DEFAULT_SIZE } from '../project/shot.ts';
import { surfaceStage } from '../stages/03-surface.ts';
import { startInstance } from '../stages/start-device.ts';
import type { HeadsetOptions } from '../xr/headset.ts';
import { DEMO_NAMES } from './cards.ts';
import type { DocumentOptions } from './document.ts';
import { HeadsetLink } from './headset/link.ts';
import { LabsTab } from './labs-tab.ts';
import { LayersTab } from './layers/layers-tab.ts';
import type { LayerSettings } from './layers/source.ts';
import { runThroughLosses } from './recovery.ts';
import type { StagesOptions } from './stages/half.ts';
import { StagesTab } from './stages/stages-tab.ts';
import type { TabName } from './tab.ts';
import { ViewTab } from './view/view-tab.ts';
import { Viewer } from './viewer.ts';
import { WindowOutput } from './window-output.ts';
import { Workspace } from './workspace.ts';

export interface WindowOptions extends DocumentOptions, DeviceOptions, StagesOptions {
  /** With none, the window opens on a demo and a welcome. */
  readonly files?: readonly string[];
  readonly cameras?: string;
  readonly panel?: boolean;
  readonly tab?: TabName;
  readonly layers?: LayerSettings;
  /** Starts in a headset. */
  readonly xr?: HeadsetOptions;
  readonly lab?: string;
  readonly labValues?: Values;
}

/** Resolves when the user closes the window. `onOpen` lets a script watch or drive it. */
export function openWindow(
  options: WindowOptions,
  onOpen?: (viewer: Viewer) => void,
): Promise<void> {
  const {
    files = [],
    cameras,
    size = DEFAULT_SIZE,
    lab,
    tab = lab ? 'Labs' : 'View',
    splatPath,
    fps,
  } = options;
  returnLargeBlocks();
  let say: ((text: string) => void) | undefined;
  return withVulkan(options, async (scope, { onMessage, ...chosen }) => {
    // Shown at once, so that the user can tell what caused it.
    const showAndNote = (message: DebugMessage): void => {
      say?.(inOneLine(message));
      onMessage?.(message);
    };
    const headset = new HeadsetLink(scope, onMessage && showAndNote, options.xr);
    const display = new Display(scope);
    const request = { ...chosen, display, onMessage: onMessage && showAndNote };
    const instance = startInstance(scope, request);
    const surface = surfaceStage.run({ ...request, ...instance, size }, scope);
    const startDrawing = () =>
      scope.buildNow('device', (scope) => {
        const { gpu, ...device } = headset.startDevice(scope, request, { ...instance, ...surface });
        const screen = new WindowOutput(gpu, scope, device);
        return { scope, screen, renderer: new Renderer(gpu, scope, screen.swapchain.extent) };
      });
    const device = startDrawing();
    const { screen } = device;
    const workspace = new Workspace(device.renderer, screen, { splatPath, fps }, headset);
    workspace.drawOptions = { device: options.device, validate: options.validate, splatPath };
    say = (text) => workspace.say(text, true);
    const createTabs = () => ({
      View: new ViewTab(workspace),
      Stages: new StagesTab(workspace, request, options),
      Layers: new LayersTab(workspace, options.layers ?? {}),
      Labs: new LabsTab(workspace, lab, options.labValues),
    });
    const viewer = new Viewer(workspace, createTabs(), tab);
    viewer.hud.showsPanel = options.panel ?? true;
    workspace.scale = screen.window.contentScale;
    workspace.viewport = viewer.hud.viewportIn(screen.swapchain.extent, workspace.scale);
    if (files.length === 0 && !lab && !options.layers?.images) viewer.card = 'welcome';
    workspace.open(files.length ? files : [DEMO_NAMES[0]], { options, cameras });
    onOpen?.(viewer);
    try {
      await runThroughLosses(display, viewer, device, startDrawing, createTabs);
    } finally {
      await workspace.close();
      await viewer.earlier.autosave.close(viewer.hasQuit);
    }
  });
}
