// The part of OpenXR that vitrail uses, in the manner of vulkan.ts: XR.SUCCESS is XR_SUCCESS.
export * from './generated/openxr/commands.ts';
export type * from './generated/openxr/types.ts';
export * as XR from './generated/openxr/constants.ts';
export { activeManifest } from './openxr/active-runtime.ts';
export { OpenXrError, xrEnumName } from './openxr/errors.ts';
export { connectTo, useInstance } from './openxr/loader.ts';
export * from './openxr/versions.ts';
