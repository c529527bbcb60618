// Finds Vulkan's commands in the system's loader, each on its first use.
import { UnavailableError } from '../core/errors.ts';
import {
  functionAt,
  libraryPaths,
  openLibrary,
  type Library,
  type NativeFunction,
  type Signature,
} from './ffi.ts';

interface Command extends Signature {
  bound?: NativeFunction;
  address?: bigint;
}

export const signature = (name: string, returns: string, parameters: string[]): Command => ({
  name,
  returns,
  parameters,
});

export const LOADER_NAMES = {
  linux: 'libvulkan.so.1',
  darwin: 'libvulkan.1.dylib',
  win32: 'vulkan-1.dll',
};

let loader: Library | undefined;

/** The loader's own export, which dispatches on its first argument and so serves every device. */
export function exported(command: Command): NativeFunction {
  loader ??= openLibrary('the Vulkan loader', libraryPaths(LOADER_NAMES), 'VITRAIL_VULKAN');
  return (command.bound ??= loader(command));
}

const procAddr = (name: string): Command => signature(name, 'void *', ['uint64_t', 'const char *']);
const INSTANCE_PROC_ADDR = procAddr('vkGetInstanceProcAddr');

/** The address of vkGetInstanceProcAddr, through which another library can use this same loader. */
export const loaderEntry = (): bigint | null =>
  exported(INSTANCE_PROC_ADDR)(0, INSTANCE_PROC_ADDR.name) as bigint | null;

/** An extension's command is valid only for the handle that it was asked of, so each call asks. */
function lookUpWith(lookUp: Command): (command: Command, owner: bigint) => NativeFunction {
  return (command, owner) => {
    const address = exported(lookUp)(owner, command.name) as bigint | null;
    if (!address) throw new UnavailableError(`the Vulkan driver has no ${command.name}`);
    if (address !== command.address)
      command.bound = functionAt((command.address = address), command);
    return command.bound!;
  };
}

export const lookUpOnInstance = lookUpWith(INSTANCE_PROC_ADDR);
export const lookUpOnDevice = lookUpWith(procAddr('vkGetDeviceProcAddr'));
