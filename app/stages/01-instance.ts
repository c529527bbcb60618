import { UnavailableError } from '../core/errors.ts';
import { offeredOf, portability, prepareLoader } from '../gpu/loader-settings.ts';
import { loadValidationLayer, validationRequest } from '../gpu/validation-layer.ts';
import {
  API_VERSION_1_3,
  apiVersionText,
  vkCreateInstance,
  vkDestroyInstance,
  vkEnumerateInstanceVersion,
  VulkanError,
  type VkInstance,
  type VkInstanceCreateInfo,
} from '../native/vulkan.ts';
import type { DeviceMaker, Stage } from './stage.ts';

export interface HasInstance {
  readonly instance: VkInstance;
  readonly instanceExtensions: readonly string[];
  readonly loaderVersion: number;
}

export const DEBUG_UTILS = 'VK_EXT_debug_utils';

function createInstance(info: VkInstanceCreateInfo, maker?: DeviceMaker): VkInstance {
  try {
    return maker ? maker.createInstance(info) : vkCreateInstance(info);
  } catch (error) {
    if (!(error instanceof VulkanError)) throw error;
    // That throws a truer error, if the layer is to blame.
    if (info.ppEnabledLayerNames) loadValidationLayer();
    throw new UnavailableError(`no working Vulkan driver (${error.message}); run "vitrail doctor"`);
  }
}

export const instanceStage: Stage<object, HasInstance> = {
  name: 'instance',
  chapter: 'Instance',
  explanation:
    'The instance connects this program to the Vulkan loader, which finds every installed ' +
    'driver. Layers and instance extensions can only be switched on here, so this call must ' +
    'already know whether there will be a window and whether to validate.',

  run({ display, onMessage, maker }, scope) {
    prepareLoader();
    const loaderVersion = vkEnumerateInstanceVersion();
    if (loaderVersion < API_VERSION_1_3) {
      const found = apiVersionText(loaderVersion);
      throw new UnavailableError(`the Vulkan loader is version ${found}, and 1.3 is needed`);
    }
    const portable = portability();
    const validation = onMessage && validationRequest(scope, onMessage);
    const instanceExtensions = [
      ...(display?.instanceExtensions ?? []),
      ...offeredOf(DEBUG_UTILS),
      ...portable.extensions,
      ...(validation?.extensions ?? []),
    ];

    const info = {
      pNext: validation?.pNext,
      flags: portable.flags,
      pApplicationInfo: { pApplicationName: 'vitrail', apiVersion: API_VERSION_1_3 },
      ppEnabledLayerNames: validation?.layers,
      ppEnabledExtensionNames: instanceExtensions,
    };
    const instance = createInstance(info, maker);
    scope.defer('VkInstance vitrail', () => vkDestroyInstance(instance));
    return { instance, instanceExtensions, loaderVersion };
  },

  describe: ({ loaderVersion, instanceExtensions }) => ({
    'loader version': apiVersionText(loaderVersion),
    'version asked for': apiVersionText(API_VERSION_1_3),
    extensions: instanceExtensions,
  }),
};
