import type { Scope } from '../core/scope.ts';
import { exportCallback, memoryAt, stringAt, type Signature } from './ffi.ts';
import { VkDebugUtilsMessengerCallbackDataEXT as CallbackData } from './generated/structs.ts';

export interface DebugMessage {
  /** A VUID, or one of the layer's own ids such as SYNC-HAZARD-WRITE-AFTER-READ. */
  readonly id: string;
  readonly text: string;
}

const SIGNATURE: Signature = {
  name: 'PFN_vkDebugUtilsMessengerCallbackEXT',
  returns: 'uint32_t',
  parameters: ['uint32_t', 'uint32_t', 'void *', 'void *'],
};

/**
 * A value for pfnUserCallback. `onMessage` runs inside the faulty call, so it must make no Vulkan
 * call of its own. If it returns true, the layer keeps the faulty call from the driver.
 */
export function debugCallback(scope: Scope, onMessage: (message: DebugMessage) => boolean): bigint {
  return exportCallback(scope, SIGNATURE, (_severity, _types, pCallbackData: bigint) => {
    const data = new DataView(memoryAt(pCallbackData, CallbackData.size));
    const text = (member: string): string =>
      stringAt(data.getBigUint64(CallbackData.offsets[member], true));
    return Number(onMessage({ id: text('pMessageIdName'), text: text('pMessage') }));
  });
}
