// The bindings hold all of core Vulkan up to this version, and all of these extensions.
// To use another extension, add it here and run `npm run bindings`.

export const LAST_VERSION = 1.3;

export const EXTENSIONS = [
  'VK_KHR_surface',
  'VK_KHR_swapchain',
  'VK_KHR_portability_enumeration',
  'VK_KHR_portability_subset',
  'VK_EXT_debug_utils',
  'VK_EXT_validation_features',
];
