// What `import ... from 'vitrail/vulkan'` gives: the bindings, and what starting with them takes.
export { Scope, withScope } from './core/scope.ts';
export { portability, prepareLoader } from './gpu/loader-settings.ts';
export { memoryAt } from './native/ffi.ts';
export * from './native/vulkan.ts';
