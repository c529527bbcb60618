// The other end of debug-callback.ts. It makes no Vulkan call, so it is always free to answer.
import { workerData, type MessagePort } from 'node:worker_threads';
import { Scope } from '../core/scope.ts';
import type { Letter } from './debug-callback.ts';
import { exportCallback, memoryAt, stringAt, type Signature } from './ffi.ts';
import { DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT as ERROR } from './generated/constants.ts';
import { VkDebugUtilsMessengerCallbackDataEXT as CallbackData } from './generated/structs.ts';

const SIGNATURE: Signature = {
  name: 'PFN_vkDebugUtilsMessengerCallbackEXT',
  returns: 'uint32_t',
  parameters: ['uint32_t', 'uint32_t', 'void *', 'void *'],
};

const { address, answer, port } = workerData as {
  address: BigInt64Array;
  answer: BigInt64Array;
  port: MessagePort;
};

function onMessage(severity: number, _types: number, pCallbackData: bigint, pUserData: bigint) {
  const data = new DataView(memoryAt(pCallbackData, CallbackData.size));
  const text = (member: string): string =>
    stringAt(data.getBigUint64(CallbackData.offsets[member], true));
  const letter: Letter = [pUserData, { id: text('pMessageIdName'), text: text('pMessage') }];
  port.postMessage(letter);
  return severity & ERROR ? Number(Atomics.load(answer, 0)) : 0;
}

// A callback alone does not keep a thread alive.
port.ref();
Atomics.store(address, 0, exportCallback(new Scope('process'), SIGNATURE, onMessage));
Atomics.notify(address, 0);
