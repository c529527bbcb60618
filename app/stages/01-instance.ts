import { UnavailableError } from '../core/errors.ts';
import { validationRequest } from '../gpu/validation-layer.ts';
import {
  API_VERSION_1_3,
  apiVersionText,
  VK,
  vkCreateInstance,
  vkDestroyInstance,
  vkEnumerateInstanceExtensionProperties,
  vkEnumerateInstanceVersion,
  VulkanError,
  type VkInstance,
  type VkInstanceCreateInfo,
} from '../native/vulkan.ts';
import type { Stage } from './stage.ts';

export interface HasInstance {
  readonly instance: VkInstance;
  readonly instanceExtensions: readonly string[];
  readonly loaderVersion: number;
}

export const DEBUG_UTILS = 'VK_EXT_debug_utils';
/** Without this the loader hides drivers that are not fully conformant, such as MoltenVK. */
const PORTABILITY = 'VK_KHR_portability_enumeration';

function createInstance(info: VkInstanceCreateInfo): VkInstance {
  try {
    return vkCreateInstance(info);
  } catch (error) {
    if (!(error instanceof VulkanError)) throw error;
    throw new UnavailableError(`no working Vulkan driver (${error.message}); run "vitrail doctor"`);
  }
}

export const instanceStage: Stage<object, HasInstance> = {
  name: 'instance',
  explanation:
    'The instance connects this program to the Vulkan loader, which finds every installed ' +
    'driver. Layers and instance extensions can only be switched on here, so this call must ' +
    'already know whether there will be a window and whether to validate.',

  run({ display, onMessage }, scope) {
    // Mesa's device-select layer only reorders devices, and prints errors where there is no desktop.
    if (!process.env.XDG_RUNTIME_DIR) process.env.NODEVICE_SELECT ??= '1';

    const loaderVersion = vkEnumerateInstanceVersion();
    if (loaderVersion < API_VERSION_1_3) {
      const found = apiVersionText(loaderVersion);
      throw new UnavailableError(`the Vulkan loader is version ${found}, and 1.3 is needed`);
    }
    const offered = vkEnumerateInstanceExtensionProperties(null).map((each) => each.extensionName);
    const validation = onMessage && validationRequest(scope, onMessage);
    const instanceExtensions = [
      ...(display?.instanceExtensions ?? []),
      ...[DEBUG_UTILS, PORTABILITY].filter((name) => offered.includes(name)),
      ...(validation?.extensions ?? []),
    ];

    const instance = createInstance({
      pNext: validation?.pNext,
      flags: offered.includes(PORTABILITY) ? VK.INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
      pApplicationInfo: { pApplicationName: 'vitrail', apiVersion: API_VERSION_1_3 },
      ppEnabledLayerNames: validation?.layers,
      ppEnabledExtensionNames: instanceExtensions,
    });
    scope.defer('VkInstance vitrail', () => vkDestroyInstance(instance));
    return { instance, instanceExtensions, loaderVersion };
  },

  describe: ({ loaderVersion, instanceExtensions }) => ({
    'loader version': apiVersionText(loaderVersion),
    'version asked for': apiVersionText(API_VERSION_1_3),
    extensions: instanceExtensions,
  }),
};
