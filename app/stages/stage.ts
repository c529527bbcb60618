import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import type { SceneChoices } from '../gpu/drawable.ts';
import type { DebugMessage } from '../native/debug-callback.ts';
import type { VkFormat, VkPresentModeKHR } from '../native/vulkan.ts';
import type { Display, Window } from '../native/window.ts';

/** What the stages are asked for. */
export interface Request {
  /** Without one there is no window, and the stages that serve it are skipped. */
  readonly display?: Display;
  readonly title?: string;
  /** Keeps the new window above this one, in its corner. */
  readonly floatsOver?: Window;
  /** An index in the list of devices, or part of a name. */
  readonly wantedDevice?: string;
  /** Turns on the validation layer. */
  readonly onMessage?: (message: DebugMessage) => void;
  /** Whether the window's images must take copies, as well as drawing. */
  readonly copiesToWindow?: boolean;
  /** Whether a file's scene will be shown in the triangle's place. */
  readonly showsScene?: boolean;
  readonly choices?: Choices;
}

/** Of the window, or with none, of the picture. */
export interface HasSize {
  readonly size: Size;
}

/** Overrides for what the stages would choose by themselves. */
export interface Choices extends SceneChoices {
  readonly surfaceFormat?: VkFormat;
  readonly presentMode?: VkPresentModeKHR;
  readonly imageCount?: number;
  readonly layers?: number;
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
  run(input: Request & Needs, scope: Scope): Gives;
  /** What was on offer, and what was chosen. */
  describe(output: Request & Needs & Gives): Facts;
}
