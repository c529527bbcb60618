// The connection to an OpenXR runtime, and what it says of its headset.
import { UnavailableError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { openXrCallback, type DebugMessage } from '../native/debug-callback.ts';
import { loaderEntry } from '../native/loader.ts';
import * as xr from '../native/openxr.ts';
import { OpenXrError, XR } from '../native/openxr.ts';
import { quietly } from '../native/quietly.ts';
import { VK, VulkanError, type VkResult } from '../native/vulkan.ts';
import type { DeviceMaker } from '../stages/stage.ts';

export const STEREO = XR.VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO;
export const EYES = 2;

const VALIDATION_LAYER = 'XR_APILAYER_LUNARG_core_validation';

export interface Runtime {
  readonly instance: xr.XrInstance;
  readonly systemId: xr.XrSystemId;
  /** With its version. */
  readonly name: string;
  readonly headset: string;
  /** For each eye. */
  readonly recommendedSize: Size;
  readonly largestSize: Size;
  readonly blendMode: xr.XrEnvironmentBlendMode;
  readonly takesDepth: boolean;
  /** Whether OpenXR's own validation layer is on. */
  readonly isValidated: boolean;
  readonly maker: DeviceMaker;
}

/** A runtime that has gone may refuse to destroy things too, and then nothing is left to free. */
export function destroyOnClose(scope: Scope, label: string, destroy: () => unknown): void {
  scope.defer(label, () => {
    try {
      quietly(destroy);
    } catch (error) {
      if (!(error instanceof OpenXrError)) throw error;
    }
  });
}

const messengerInfo = (scope: Scope, onMessage: (message: DebugMessage) => void) => ({
  messageSeverities:
    XR.DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | XR.DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
  messageTypes: XR.DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
  ...openXrCallback(scope, onMessage),
});

function createInstance(scope: Scope, onMessage?: (message: DebugMessage) => void) {
  const manifest = xr.activeManifest();
  if (!manifest) {
    throw new UnavailableError(
      "no OpenXR runtime is active; choose one in your headset's software, or name its manifest in XR_RUNTIME_JSON",
    );
  }
  const hasLoader = xr.connectTo(manifest);
  const offered = xr.xrEnumerateInstanceExtensionProperties(null).map((each) => each.extensionName);
  if (!offered.includes(XR.KHR_VULKAN_ENABLE2_EXTENSION_NAME))
    throw new UnavailableError(`the OpenXR runtime (${manifest}) lacks XR_KHR_vulkan_enable2`);
  const takesDepth = offered.includes(XR.KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME);
  const layers = hasLoader && onMessage ? xr.xrEnumerateApiLayerProperties() : [];
  const isValidated = layers.some(({ layerName }) => layerName === VALIDATION_LAYER);
  // Otherwise the layer prints on standard output, which is for results.
  if (isValidated) process.env.XR_CORE_VALIDATION_EXPORT_TYPE ??= 'none';

  const messenger = isValidated ? onMessage && messengerInfo(scope, onMessage) : undefined;
  const instance = xr.xrCreateInstance({
    next: { XrDebugUtilsMessengerCreateInfoEXT: messenger },
    applicationInfo: { applicationName: 'vitrail', apiVersion: xr.makeXrVersion(1, 0) },
    enabledApiLayerNames: isValidated ? [VALIDATION_LAYER] : [],
    enabledExtensionNames: [
      XR.KHR_VULKAN_ENABLE2_EXTENSION_NAME,
      ...(takesDepth ? [XR.KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME] : []),
      ...(isValidated ? [XR.EXT_DEBUG_UTILS_EXTENSION_NAME] : []),
    ],
  });
  xr.useInstance(scope, instance);
  destroyOnClose(scope, 'XrInstance vitrail', () => xr.xrDestroyInstance(instance));
  return { instance, takesDepth, isValidated };
}

function makerFor(instance: xr.XrInstance, systemId: xr.XrSystemId): DeviceMaker {
  const common = () => ({ systemId, pfnGetInstanceProcAddr: loaderEntry() ?? 0n });
  const check = (call: string, result: VkResult): void => {
    if (result < VK.SUCCESS) throw new VulkanError(call, result);
  };
  return {
    createInstance(vulkanCreateInfo) {
      // This must be asked before a session can be made. Its upper limit is only the newest
      // version that the runtime was tested with.
      const { minApiVersionSupported } = xr.xrGetVulkanGraphicsRequirements2KHR(instance, systemId);
      if (minApiVersionSupported >= xr.makeXrVersion(1, 4)) {
        const version = xr.xrVersionText(minApiVersionSupported);
        throw new UnavailableError(`the OpenXR runtime needs Vulkan ${version}; vitrail uses 1.3`);
      }
      const info = { ...common(), vulkanCreateInfo };
      const made = quietly(() => xr.xrCreateVulkanInstanceKHR(instance, info));
      check('vkCreateInstance', made.vulkanResult);
      return made.vulkanInstance;
    },
    physicalDeviceOf: (vulkanInstance) =>
      xr.xrGetVulkanGraphicsDevice2KHR(instance, { systemId, vulkanInstance }),
    createDevice(vulkanPhysicalDevice, vulkanCreateInfo) {
      const info = { ...common(), vulkanPhysicalDevice, vulkanCreateInfo };
      const made = quietly(() => xr.xrCreateVulkanDeviceKHR(instance, info));
      check('vkCreateDevice', made.vulkanResult);
      return made.vulkanDevice;
    },
  };
}

function describe(made: ReturnType<typeof createInstance>): Runtime {
  const { instance } = made;
  const { runtimeName, runtimeVersion } = xr.xrGetInstanceProperties(instance);
  const systemId = xr.xrGetSystem(instance, { formFactor: XR.FORM_FACTOR_HEAD_MOUNTED_DISPLAY });
  const views = xr.xrEnumerateViewConfigurationViews(instance, systemId, STEREO);
  // Both eyes are layers of one image, so they have one size.
  const each = (member: keyof (typeof views)[0]): number[] => views.map((view) => view[member]);
  const modes = xr.xrEnumerateEnvironmentBlendModes(instance, systemId, STEREO);
  return {
    ...made,
    systemId,
    name: `${runtimeName} ${xr.xrVersionText(runtimeVersion)}`,
    headset: xr.xrGetSystemProperties(instance, systemId).systemName,
    recommendedSize: {
      width: Math.max(...each('recommendedImageRectWidth')),
      height: Math.max(...each('recommendedImageRectHeight')),
    },
    largestSize: {
      width: Math.min(...each('maxImageRectWidth')),
      height: Math.min(...each('maxImageRectHeight')),
    },
    blendMode: modes.find((mode) => mode === XR.ENVIRONMENT_BLEND_MODE_OPAQUE) ?? modes[0],
    maker: makerFor(instance, systemId),
  };
}

const CAUSES: Partial<Record<string, string>> = {
  xrEnumerateInstanceExtensionProperties: 'the active OpenXR runtime did not load',
  xrCreateInstance: 'the OpenXR runtime did not answer; start it, and try again',
  xrGetSystem: 'the OpenXR runtime has no headset; connect one, and try again',
  xrEnumerateViewConfigurationViews: "the OpenXR runtime's headset does not have two eyes",
};

/** `onMessage` turns on OpenXR's validation layer, if that is installed. */
export function openRuntime(scope: Scope, onMessage?: (message: DebugMessage) => void): Runtime {
  try {
    return quietly(() => describe(createInstance(scope, onMessage)));
  } catch (error) {
    const cause = error instanceof OpenXrError && CAUSES[error.call];
    throw cause ? new UnavailableError(`${cause} (${error.message})`) : error;
  }
}
