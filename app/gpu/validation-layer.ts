import { UnavailableError } from '../core/errors.ts';
import type { Scope } from '../core/scope.ts';
import { debugCallback, type DebugMessage } from '../native/debug-callback.ts';
import {
  makeApiVersion,
  VK,
  vkEnumerateInstanceLayerProperties,
  type VkDebugUtilsMessengerCreateInfoEXT,
} from '../native/vulkan.ts';

export const VALIDATION_LAYER = 'VK_LAYER_KHRONOS_validation';

/** Undefined if the layer is not installed. */
export const validationLayerVersion = (): number | undefined =>
  vkEnumerateInstanceLayerProperties().find((layer) => layer.layerName === VALIDATION_LAYER)
    ?.specVersion;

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
  const version = validationLayerVersion();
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
