// What differs between Khronos' two registries, and how much of each is wanted.
import { EXTENSIONS, LAST_VERSION } from './extensions.ts';

export interface Api {
  /** As the registry's `api` attributes spell it. */
  readonly name: string;
  /** Of its types, such as Vk. Its constants have the same in capitals. */
  readonly prefix: string;
  /** The member that chains structs. */
  readonly next: string;
  /** From the folder of its generated files to app/native. */
  readonly toNative: string;
  readonly lastVersion: number;
  readonly extensions: readonly string[];
  /** The only commands to bind, and the structs that none of them names. Left out, all are. */
  readonly only?: { readonly commands: readonly string[]; readonly structs: readonly string[] };
  /** For a pointer to one of several structs: the one that it always is here. */
  readonly standIns?: Partial<Record<string, string>>;
  /** Finds the registry's own version in its text. */
  readonly version: RegExp;
}

export const VULKAN: Api = {
  name: 'vulkan',
  prefix: 'Vk',
  next: 'pNext',
  toNative: '..',
  lastVersion: LAST_VERSION,
  extensions: EXTENSIONS,
  version: /VK_HEADER_VERSION<\/name> (\d+)/,
};

export const OPENXR: Api = {
  name: 'openxr',
  prefix: 'Xr',
  next: 'next',
  toNative: '../..',
  lastVersion: 1.0,
  extensions: ['XR_KHR_vulkan_enable2', 'XR_KHR_composition_layer_depth', 'XR_EXT_debug_utils'],
  only: {
    commands: [
      'xrEnumerateApiLayerProperties',
      'xrEnumerateInstanceExtensionProperties',
      'xrCreateInstance',
      'xrDestroyInstance',
      'xrGetInstanceProperties',
      'xrCreateDebugUtilsMessengerEXT',
      'xrDestroyDebugUtilsMessengerEXT',
      'xrPollEvent',
      'xrGetSystem',
      'xrGetSystemProperties',
      'xrEnumerateViewConfigurationViews',
      'xrEnumerateEnvironmentBlendModes',
      'xrGetVulkanGraphicsRequirements2KHR',
      'xrCreateVulkanInstanceKHR',
      'xrGetVulkanGraphicsDevice2KHR',
      'xrCreateVulkanDeviceKHR',
      'xrCreateSession',
      'xrDestroySession',
      'xrBeginSession',
      'xrEndSession',
      'xrRequestExitSession',
      'xrEnumerateReferenceSpaces',
      'xrCreateReferenceSpace',
      'xrCreateActionSpace',
      'xrLocateSpace',
      'xrEnumerateSwapchainFormats',
      'xrCreateSwapchain',
      'xrDestroySwapchain',
      'xrEnumerateSwapchainImages',
      'xrAcquireSwapchainImage',
      'xrWaitSwapchainImage',
      'xrReleaseSwapchainImage',
      'xrWaitFrame',
      'xrBeginFrame',
      'xrLocateViews',
      'xrEndFrame',
      'xrStringToPath',
      'xrCreateActionSet',
      'xrDestroyActionSet',
      'xrCreateAction',
      'xrSuggestInteractionProfileBindings',
      'xrAttachSessionActionSets',
      'xrSyncActions',
      'xrGetActionStateBoolean',
      'xrGetActionStateVector2f',
    ],
    structs: [
      'XrGraphicsBindingVulkanKHR',
      'XrCompositionLayerDepthInfoKHR',
      'XrDebugUtilsMessengerCallbackDataEXT',
      'XrEventDataSessionStateChanged',
      'XrEventDataInstanceLossPending',
      'XrEventDataReferenceSpaceChangePending',
      'XrNegotiateLoaderInfo',
      'XrNegotiateRuntimeRequest',
    ],
  },
  standIns: {
    XrCompositionLayerBaseHeader: 'XrCompositionLayerProjection',
    XrSwapchainImageBaseHeader: 'XrSwapchainImageVulkanKHR',
  },
  version: /XR_CURRENT_API_VERSION<\/name>.*\((\d+), (\d+), (\d+)\)/,
};
