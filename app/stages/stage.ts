import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import type { SceneChoices } from '../gpu/drawable.ts';
import type { DebugMessage } from '../native/debug-callback.ts';
import type {
  VkDevice,
  VkDeviceCreateInfo,
  VkFormat,
  VkInstance,
  VkInstanceCreateInfo,
  VkPhysicalDevice,
  VkPresentModeKHR,
} from '../native/vulkan.ts';
import type { Display, WindowSettings } from '../native/window.ts';

/** A headset's runtime makes the instance and the device, so that it can add what it needs. */
export interface DeviceMaker {
  readonly createInstance: (info: VkInstanceCreateInfo) => VkInstance;
  /** The one that the headset is plugged into. */
  readonly physicalDeviceOf: (instance: VkInstance) => VkPhysicalDevice;
  readonly createDevice: (physicalDevice: VkPhysicalDevice, info: VkDeviceCreateInfo) => VkDevice;
}

/** What the stages are asked for. */
export interface Request {
  /** Without one there is no window, and the stages that serve it are skipped. */
  readonly display?: Display;
  readonly title?: string;
  readonly windowSettings?: WindowSettings;
  /** An index in the list of devices, or part of a name. */
  readonly wantedDevice?: string;
  readonly maker?: DeviceMaker;
  /** Turns on the validation layer. */
  readonly onMessage?: (message: DebugMessage) => void;
  /** Whether the window's images must take copies, as well as drawing. */
  readonly copiesToWindow?: boolean;
  /** Whether even one layer is drawn offscreen: for a file's scene, or to be read back. */
  readonly drawsOffscreen?: boolean;
  /** The SPIR-V of the reader's own vertex and fragment shaders. */
  readonly shaderCode?: readonly Uint8Array[];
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
  /** A render pass object and framebuffers, in place of dynamic rendering. */
  readonly usesRenderPass?: boolean;
}

export type Facts = Record<string, string | number | readonly string[]>;

/** One step of Vulkan's set-up. It takes what earlier steps gave, and gives later ones more. */
export interface Stage<Needs, Gives> {
  readonly name: string;
  /** The matching chapters of the Vulkan Tutorial, vulkan-tutorial.com. */
  readonly chapter: string;
  readonly explanation: string;
  /** Other files that its page shows, from the project's root. */
  readonly alsoRead?: readonly string[];
  readonly needsWindow?: boolean;
  /** Whatever it makes belongs to `scope`. */
  run(input: Request & Needs, scope: Scope): Gives;
  /** What was on offer, and what was chosen. */
  describe(output: Request & Needs & Gives): Facts;
}
