// Finds OpenXR's commands: through Khronos' loader where there is one, and else in the runtime
// itself, since Windows has no loader of its own. Only a loader can add layers.
import { LibraryError, UnavailableError } from '../../core/errors.ts';
import type { Scope } from '../../core/scope.ts';
import { load, resetArena, store } from '../codecs.ts';
import {
  functionAt,
  libraryPaths,
  openLibrary,
  type Library,
  type NativeFunction,
  type Signature,
} from '../ffi.ts';
import * as XR from '../generated/openxr/constants.ts';
import { XrNegotiateLoaderInfo, XrNegotiateRuntimeRequest } from '../generated/openxr/structs.ts';
import type { XrInstance } from '../generated/openxr/types.ts';
import { signature } from '../loader.ts';
import { readManifest } from './active-runtime.ts';
import { check } from './errors.ts';
import { makeXrVersion } from './versions.ts';

const LOADER_NAMES = {
  linux: 'libopenxr_loader.so.1',
  darwin: 'libopenxr_loader.1.dylib',
  win32: 'openxr_loader.dll',
};

const PROC_ADDR = signature('xrGetInstanceProcAddr', 'int32_t', ['uint64_t', 'str', 'void *']);

/** koffi unloads a library that nothing refers to, and a function's bare address does not count. */
const keptLoaded = new Set<Library>();

function negotiateWith(manifest: string): NativeFunction {
  const { library, entry } = readManifest(manifest);
  const bind = openLibrary('the OpenXR runtime', [library]);
  keptLoaded.add(bind);
  resetArena();
  const loader = store(XrNegotiateLoaderInfo, {
    structType: XR.LOADER_INTERFACE_STRUCT_LOADER_INFO,
    structVersion: 1,
    structSize: XrNegotiateLoaderInfo.size,
    minInterfaceVersion: 1,
    maxInterfaceVersion: 1,
    minApiVersion: makeXrVersion(1, 0),
    maxApiVersion: makeXrVersion(1, 0x3ff, 0xfff),
  });
  const runtime = store(XrNegotiateRuntimeRequest, {
    structType: XR.LOADER_INTERFACE_STRUCT_RUNTIME_REQUEST,
    structVersion: 1,
    structSize: XrNegotiateRuntimeRequest.size,
  });
  check(entry, bind(signature(entry, 'int32_t', ['uintptr_t', 'uintptr_t']))(loader, runtime));
  return functionAt(load(XrNegotiateRuntimeRequest, runtime).getInstanceProcAddr, PROC_ADDR);
}

let procAddr: NativeFunction;
let owner = 0n;
const bound = new Map<Signature, NativeFunction>();

/** Comes before any command. Returns whether they will go through a loader. */
export function connectTo(manifest: string): boolean {
  bound.clear();
  try {
    const paths = libraryPaths(LOADER_NAMES);
    procAddr = openLibrary('the OpenXR loader', paths, 'VITRAIL_OPENXR')(PROC_ADDR);
    return true;
  } catch (error) {
    if (!(error instanceof LibraryError)) throw error;
    procAddr = negotiateWith(manifest);
    return false;
  }
}

/** Until `scope` closes, commands are this instance's. The loader allows only one at a time. */
export function useInstance(scope: Scope, instance: XrInstance): void {
  owner = instance;
  scope.defer('OpenXR commands', () => {
    owner = 0n;
    bound.clear();
  });
}

export function exported(command: Signature): NativeFunction {
  const known = bound.get(command);
  if (known) return known;
  const address = new BigUint64Array(1);
  procAddr(owner, command.name, address);
  if (!address[0]) throw new UnavailableError(`the OpenXR runtime has no ${command.name}`);
  return bound.set(command, functionAt(address[0], command)).get(command)!;
}
