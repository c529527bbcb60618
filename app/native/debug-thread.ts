// The other end of debug-callback.ts. It makes no Vulkan call, so it is always free to answer.
import { workerData, type MessagePort } from 'node:worker_threads';
import { Scope } from '../core/scope.ts';
import type { Struct } from './codecs.ts';
import type { Letter } from './debug-callback.ts';
import { exportCallback, memoryAt, stringAt, type Signature } from './ffi.ts';
import { DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT as ERROR } from './generated/constants.ts';
import { XrDebugUtilsMessengerCallbackDataEXT as XrData } from './generated/openxr/structs.ts';
import { VkDebugUtilsMessengerCallbackDataEXT as VkData } from './generated/structs.ts';

const signature = (api: string, flags: string): Signature => ({
  name: `PFN_${api}DebugUtilsMessengerCallbackEXT`,
  returns: 'uint32_t',
  parameters: [flags, flags, 'void *', 'void *'],
});

const { address, answer, port } = workerData as {
  address: BigInt64Array;
  answer: BigInt64Array;
  port: MessagePort;
};

function passOn(type: Struct<unknown>, members: string[], at: bigint, listener: bigint): void {
  const data = new DataView(memoryAt(at, type.size));
  const [id, text] = members.map((each) => stringAt(data.getBigUint64(type.offsets[each], true)));
  port.postMessage([listener, { id, text }] satisfies Letter);
}

function fromVulkan(severity: number, _types: number, pCallbackData: bigint, pUserData: bigint) {
  passOn(VkData, ['pMessageIdName', 'pMessage'], pCallbackData, pUserData);
  return severity & ERROR ? Number(Atomics.load(answer, 0)) : 0;
}

function fromOpenXr(_severity: unknown, _types: unknown, callbackData: bigint, userData: bigint) {
  passOn(XrData, ['messageId', 'message'], callbackData, userData);
  return 0;
}

// A callback alone does not keep a thread alive.
port.ref();
const forEver = new Scope('process');
Atomics.store(address, 1, exportCallback(forEver, signature('xr', 'uint64_t'), fromOpenXr));
Atomics.store(address, 0, exportCallback(forEver, signature('vk', 'uint32_t'), fromVulkan));
Atomics.notify(address, 0);
