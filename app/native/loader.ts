// Finds Vulkan's commands in the system's loader, each on its first use.
import { UnavailableError } from '../core/errors.ts';
import {
  functionAt,
  openLibrary,
  type Library,
  type NativeFunction,
  type Signature,
} from './ffi.ts';

interface Command extends Signature {
  bound?: NativeFunction;
}

export const signature = (name: string, returns: string, parameters: string[]): Command => ({
  name,
  returns,
  parameters,
});

let loader: Library | undefined;

/** The loader's own export, which dispatches on its first argument and so serves every device. */
export function exported(command: Command): NativeFunction {
  loader ??= openLibrary('the Vulkan loader', {
    linux: 'libvulkan.so.1',
    darwin: 'libvulkan.1.dylib',
    win32: 'vulkan-1.dll',
  });
  return (command.bound ??= loader(command));
}

/** An extension's command is valid only for the handle that it was asked of, so none is cached. */
function lookUpWith(getProcAddr: string): (command: Command, owner: bigint) => NativeFunction {
  const lookUp = signature(getProcAddr, 'void *', ['uint64_t', 'const char *']);
  return (command, owner) => {
    const address = exported(lookUp)(owner, command.name) as bigint | null;
    if (!address) throw new UnavailableError(`the Vulkan driver has no ${command.name}`);
    return functionAt(address, command);
  };
}

export const lookUpOnInstance = lookUpWith('vkGetInstanceProcAddr');
export const lookUpOnDevice = lookUpWith('vkGetDeviceProcAddr');
