// What the loader must be told before it will list every driver, and do so quietly.
import { VK, vkEnumerateInstanceExtensionProperties } from '../native/vulkan.ts';

/** Mesa's device-select layer only reorders devices, and prints errors where there is no desktop. */
export function prepareLoader(): void {
  if (!process.env.XDG_RUNTIME_DIR) process.env.NODEVICE_SELECT ??= '1';
}

/** Those of these instance extensions that the loader has. */
export function offeredOf(...names: string[]): string[] {
  const offered = vkEnumerateInstanceExtensionProperties(null).map((each) => each.extensionName);
  return names.filter((name) => offered.includes(name));
}

/** Without these the loader hides drivers that are not fully conformant, such as MoltenVK. */
export function portability(): { flags: number; extensions: string[] } {
  const extensions = offeredOf('VK_KHR_portability_enumeration');
  const flags = extensions.length ? VK.INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0;
  return { flags, extensions };
}
