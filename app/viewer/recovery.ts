// A driver may reset a device at any time, for another program's fault too. The project is plain
// data, so the window starts a new device and puts it on that.
import type { Scope } from '../core/scope.ts';
import type { Renderer } from '../gpu/renderer.ts';
import { VK, VulkanError } from '../native/vulkan.ts';
import type { Display } from '../native/window.ts';
import { FrameLoop } from './frame-loop.ts';
import { DeviceChange } from './headset/link.ts';
import type { Viewer } from './viewer.ts';
import type { WindowOutput } from './window-output.ts';

export interface Drawing {
  /** Owns the device, and all that is made on it. */
  readonly scope: Scope;
  readonly screen: WindowOutput;
  readonly renderer: Renderer;
}

/** Losses that are closer than this are taken to have one cause. */
const IN_A_ROW_MS = 60_000;
/** That cause may be the scene. Without it, its edits can still be exported. */
const LOSSES_WITH_THE_SCENE = 3;

const isLoss = (error: unknown): boolean =>
  error instanceof VulkanError && error.result === VK.ERROR_DEVICE_LOST;

async function unlessLost(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!isLoss(error)) throw error;
  }
}

/** Resolves when the user closes the window. */
export async function runThroughLosses(
  display: Display,
  viewer: Viewer,
  drawing: Drawing,
  startDrawing: () => Drawing,
  createTabs: () => Viewer['tabs'],
): Promise<void> {
  const { workspace } = viewer;
  let [losses, lastLoss] = [0, -Infinity];
  for (;;) {
    let isAsked;
    try {
      return await new FrameLoop(display, viewer).run();
    } catch (error) {
      isAsked = error instanceof DeviceChange;
      losses = isAsked ? 0 : performance.now() - lastLoss < IN_A_ROW_MS ? losses + 1 : 1;
      if (!(isAsked || isLoss(error)) || losses > LOSSES_WITH_THE_SCENE) throw error;
    }
    lastLoss = performance.now();
    await workspace.loading.stop();
    await unlessLost(() => viewer.tab.leave?.());
    await unlessLost(() => drawing.scope.close());
    drawing = startDrawing();
    workspace.moveTo(drawing.renderer, drawing.screen, losses < LOSSES_WITH_THE_SCENE);
    if (isAsked) workspace.notice = undefined;
    viewer.restart(createTabs());
  }
}
