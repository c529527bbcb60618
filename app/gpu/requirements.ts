// What vitrail needs from the system, and the command that installs it there.
import { existsSync, readFileSync } from 'node:fs';
import { Failure, LibraryError } from '../core/errors.ts';
import { GLFW_RELEASE, savedGlfwRelease } from '../native/glfw-release.ts';
import { loadGlfw } from '../native/glfw.ts';
import { activeManifest } from '../native/openxr/active-runtime.ts';
import {
  apiVersionText,
  vkCreateInstance,
  vkDestroyInstance,
  vkEnumerateInstanceVersion,
  vkEnumeratePhysicalDevices,
  VulkanError,
} from '../native/vulkan.ts';
import { portability, prepareLoader } from './loader-settings.ts';
import { loadValidationLayer } from './validation-layer.ts';

const INSTALLERS = {
  apt: 'sudo apt-get install',
  dnf: 'sudo dnf install',
  pacman: 'sudo pacman -S',
  brew: 'brew install',
  winget: 'winget install',
};

export type Installer = keyof typeof INSTALLERS;

export interface Requirement {
  readonly title: string;
  readonly neededFor: string;
  /** Says what is there. Returns nothing if it is missing, or throws a Failure that says why. */
  find(): string | undefined;
  readonly packages: Partial<Record<Installer, string>>;
  /** What to do where there is no package, or the package is not the whole answer. */
  readonly hints?: Partial<Record<Installer, string>>;
}

export const LOADER: Requirement = {
  title: 'Vulkan loader',
  neededFor: 'drawing',
  find: () => apiVersionText(vkEnumerateInstanceVersion()),
  packages: {
    apt: 'libvulkan1',
    dnf: 'vulkan-loader',
    pacman: 'vulkan-icd-loader',
    brew: 'vulkan-loader',
  },
  hints: { winget: "it comes with your graphics card's driver" },
};

export const DRIVER: Requirement = {
  title: 'Vulkan driver',
  neededFor: 'drawing',
  find() {
    prepareLoader();
    const { flags, extensions } = portability();
    const instance = vkCreateInstance({ flags, ppEnabledExtensionNames: extensions });
    try {
      const { length } = vkEnumeratePhysicalDevices(instance);
      return length ? `${length} ${length > 1 ? 'devices' : 'device'}` : undefined;
    } finally {
      vkDestroyInstance(instance);
    }
  },
  packages: {
    apt: 'mesa-vulkan-drivers',
    dnf: 'mesa-vulkan-drivers',
    pacman: 'vulkan-swrast',
    brew: 'molten-vk',
  },
  hints: {
    pacman:
      'vulkan-swrast draws on the CPU; a graphics card needs vulkan-radeon, vulkan-intel or nvidia-utils',
    winget: "install the driver from your graphics card's maker",
  },
};

export const GLFW_LIBRARY: Requirement = {
  title: 'GLFW',
  neededFor: 'windows',
  find() {
    const [version, ...parts] = (loadGlfw().glfwGetVersionString() as string).split(' ');
    return [version, ...parts.filter((part) => /^(X11|Wayland|Cocoa|Win32)$/.test(part))].join(' ');
  },
  packages: { apt: 'libglfw3', dnf: 'glfw', pacman: 'glfw', brew: 'glfw' },
  hints: {
    winget:
      process.arch === GLFW_RELEASE.architecture
        ? `run vitrail in a terminal, and it offers to download it; or save ${GLFW_RELEASE.url} as ${savedGlfwRelease()}`
        : `it has no release for ${process.arch}; use Node for x64, or build glfw3.dll and name it in VITRAIL_GLFW`,
  },
};

export const LAYER: Requirement = {
  title: 'Validation layer',
  neededFor: '--validate and "Break it"',
  find() {
    const version = loadValidationLayer();
    return version === undefined ? undefined : apiVersionText(version);
  },
  packages: {
    apt: 'vulkan-validationlayers',
    dnf: 'vulkan-validation-layers',
    pacman: 'vulkan-validation-layers',
    brew: 'vulkan-validationlayers',
    winget: 'KhronosGroup.VulkanSDK',
  },
};

/** It comes with a headset's own software, so there is nothing to advise. */
export const XR_RUNTIME: Requirement = {
  title: 'OpenXR runtime',
  neededFor: 'headsets',
  find: activeManifest,
  packages: {},
};

/** Neither, if it is simply missing. `problem` is for one that is there and cannot be used. */
export function examine(requirement: Requirement): { found?: string; problem?: string } {
  try {
    return { found: requirement.find() };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // What is wrong with the loader is said once, and not for all that are found through it.
    const isOwn = error instanceof LibraryError && error.library.endsWith(requirement.title);
    const isMissing =
      error instanceof LibraryError ? error.isAbsent || !isOwn : error instanceof VulkanError;
    return isMissing ? {} : { problem: error.message };
  }
}

export const lookFor = (requirement: Requirement): string | undefined => examine(requirement).found;

const OS_RELEASE = '/etc/os-release';

export function systemInstaller(
  platform = process.platform,
  osRelease = existsSync(OS_RELEASE) ? readFileSync(OS_RELEASE, 'utf8') : '',
): Installer | undefined {
  if (platform === 'darwin') return 'brew';
  if (platform === 'win32') return 'winget';
  const family = osRelease.match(/^ID(_LIKE)?=.*/gm)?.join() ?? '';
  if (/debian|ubuntu/.test(family)) return 'apt';
  if (/fedora|rhel/.test(family)) return 'dnf';
  return /\barch\b/.test(family) ? 'pacman' : undefined;
}

/** One command for all that have a package, and then a line for each that needs more. */
export function installAdvice(
  missing: readonly Requirement[],
  installer = systemInstaller(),
): string[] {
  const packageOf = ({ packages }: Requirement) => installer && packages[installer];
  const names = missing.flatMap((each) => packageOf(each) ?? []);
  const hints = missing.flatMap((each) => {
    const hint = installer && each.hints?.[installer];
    if (!hint && packageOf(each)) return [];
    return `${each.title}: ${hint ?? "install your system's package"}`;
  });
  return installer && names.length
    ? [`${INSTALLERS[installer]} ${names.join(' ')}`, ...hints]
    : hints;
}
