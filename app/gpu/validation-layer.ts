import { UnavailableError } from '../core/errors.ts';
import { Scope } from '../core/scope.ts';
import { debugCallback, type DebugMessage } from '../native/debug-callback.ts';
import {
  makeApiVersion,
  VK,
  vkCreateInstance,
  vkDestroyInstance,
  vkEnumerateInstanceLayerProperties,
  VulkanError,
  type VkDebugUtilsMessengerCreateInfoEXT,
} from '../native/vulkan.ts';
import { preferMendedManifest } from './homebrew-layer.ts';
import { offeredOf, portability, prepareLoader } from './loader-settings.ts';

export const VALIDATION_LAYER = 'VK_LAYER_KHRONOS_validation';

/** Undefined if the layer is not listed. That reads only its manifest, so it may yet not load. */
function listedVersion(): number | undefined {
  preferMendedManifest();
  const layers = vkEnumerateInstanceLayerProperties();
  return layers.find(({ layerName }) => layerName === VALIDATION_LAYER)?.specVersion;
}

/**
 * Each generation of the layer leaves one kind of hazard unchecked unless it is asked. Those before
 * 2024 skip hazards between submits, and so between frames in flight. Later ones skip what shaders
 * read and write.
 */
export function layerEnvironment(version: number): Record<string, string> {
  if (version >= makeApiVersion(1, 3, 275))
    return { VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC: 'true' };
  const checks = [
    'VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT',
    'VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT',
  ];
  const separator = process.platform === 'win32' ? ';' : ':';
  const usersOwn = process.env.VK_LAYER_ENABLES?.split(separator) ?? [];
  return { VK_LAYER_ENABLES: [...new Set([...checks, ...usersOwn])].join(separator) };
}

/**
 * The loader warns of drivers that failed to load, and a Mesa driver, under the name of its source
 * file, that its hardware is absent. Neither says anything about our calls.
 */
export const isAboutOtherDrivers = ({ id }: DebugMessage): boolean =>
  id === 'Loader Message' || /\.c(pp|c)?:\d+$/.test(id);

export const messengerInfo = (
  scope: Scope,
  onMessage: (message: DebugMessage) => void,
): VkDebugUtilsMessengerCreateInfoEXT => ({
  messageSeverity:
    VK.DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK.DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
  messageType:
    VK.DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
    VK.DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
    VK.DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
  ...debugCallback(scope, (message) => isAboutOtherDrivers(message) || onMessage(message)),
});

/** What vkCreateInstance needs in order to load the layer with synchronization checks. */
export function validationRequest(scope: Scope, onMessage: (message: DebugMessage) => void) {
  const version = listedVersion();
  if (version === undefined) {
    throw new UnavailableError('the validation layer is not installed; run "vitrail doctor"');
  }
  Object.assign(process.env, layerEnvironment(version));
  return {
    layers: [VALIDATION_LAYER],
    extensions: ['VK_EXT_validation_features'],
    pNext: {
      // This one listens during vkCreateInstance and vkDestroyInstance, where leaks are reported.
      VkDebugUtilsMessengerCreateInfoEXT: messengerInfo(scope, onMessage),
      VkValidationFeaturesEXT: {
        pEnabledValidationFeatures: [VK.VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT],
      },
    },
  };
}

/** Makes an instance with these layers, and gives the errors that the loader reported meanwhile. */
function tryInstance(layers: string[]): { failure?: string; said: string[] } {
  const said: string[] = [];
  const scope = new Scope('trial instance');
  try {
    const { flags, extensions } = portability();
    const messenger = {
      messageSeverity: VK.DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      messageType: VK.DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
      ...debugCallback(scope, ({ text }) => void said.push(text)),
    };
    vkDestroyInstance(
      vkCreateInstance({
        pNext: { VkDebugUtilsMessengerCreateInfoEXT: messenger },
        flags,
        ppEnabledLayerNames: layers,
        ppEnabledExtensionNames: [...extensions, ...offeredOf('VK_EXT_debug_utils')],
      }),
    );
    return { said };
  } catch (error) {
    if (!(error instanceof VulkanError)) throw error;
    return { failure: error.message, said };
  } finally {
    scope.close();
  }
}

let hasLoaded = false;

/** The layer's version, if it is listed. Throws if it is, and is all that stops an instance. */
export function loadValidationLayer(): number | undefined {
  const version = listedVersion();
  if (version === undefined || hasLoaded) return version;
  prepareLoader();
  // The layer may read its settings only once.
  Object.assign(process.env, layerEnvironment(version));
  const { failure, said } = tryInstance([VALIDATION_LAYER]);
  hasLoaded = !failure;
  const without = failure && tryInstance([]);
  if (!without || without.failure) return version;
  const cause = said.find((text) => !without.said.includes(text)) ?? failure;
  throw new UnavailableError(`the validation layer is listed, but did not load: ${cause}`);
}

/** Undefined unless the layer can be used: for a program that validates when it can. */
export function validationLayerVersion(): number | undefined {
  try {
    return loadValidationLayer();
  } catch (error) {
    if (error instanceof UnavailableError) return undefined;
    throw error;
  }
}
