import type { Size } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import type { Renderer, SceneChoices } from '../gpu/renderer.ts';
import type { DebugMessage } from '../native/debug-callback.ts';
import type { VkFormat, VkPresentModeKHR } from '../native/vulkan.ts';
import type { Display, Window } from '../native/window.ts';

/** What start-up is asked for. */
export interface Request {
  /** Without one there is no window, and the stages that serve it are skipped. */
  readonly display?: Display;
  readonly title?: string;
  /** Keeps the new window above this one, in its corner. */
  readonly floatsOver?: Window;
  readonly size: Size;
  /** The target's size, where the picture is not to fill the window. */
  readonly pictureSize?: Size;
  readonly layers: number;
  readonly device?: string;
  /** Turns on the validation layer. */
  readonly onMessage?: (message: DebugMessage) => void;
  readonly renderer: Renderer;
  readonly job: Job;
  readonly choices?: Choices;
}

/** Overrides for what the stages would choose by themselves. */
export interface Choices extends SceneChoices {
  readonly surfaceFormat?: VkFormat;
  readonly presentMode?: VkPresentModeKHR;
  readonly imageCount?: number;
  readonly targetFormat?: VkFormat;
}

export type Facts = Record<string, string | number | readonly string[]>;

/** One step of Vulkan's set-up. It takes what earlier steps gave, and gives later ones more. */
export interface Stage<Needs, Gives> {
  readonly name: string;
  /** The matching chapters of the Vulkan Tutorial, vulkan-tutorial.com. */
  readonly chapter: string;
  readonly explanation: string;
  readonly needsWindow?: boolean;
  /** Whatever it makes belongs to `scope`. */
  run(input: Request & Needs, scope: Scope): Gives | Promise<Gives>;
  /** What was on offer, and what was chosen. */
  describe(output: Request & Needs & Gives): Facts;
}
