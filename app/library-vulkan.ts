// What `import ... from 'vitrail/vulkan'` gives: the bindings, and what a program needs around them.
export type { InputEvent } from './core/input.ts';
export { Scope, withScope } from './core/scope.ts';
export { portability, prepareLoader } from './gpu/loader-settings.ts';
export {
  messengerInfo,
  validationLayerVersion,
  validationRequest,
} from './gpu/validation-layer.ts';
export { enumName, traceCalls, VulkanError, type Call, type CallHook } from './native/calls.ts';
export { VK } from './native/checks.ts';
export type { Filled } from './native/codecs.ts';
export { stopFaultyCalls, type DebugMessage } from './native/debug-callback.ts';
export { memoryAt } from './native/ffi.ts';
export * from './native/generated/checked.ts';
export type * from './native/generated/types.ts';
export { compileGlsl, GlslError, type GlslOptions } from './native/glsl.ts';
export * from './native/versions.ts';
export { Display, Window } from './native/window.ts';
