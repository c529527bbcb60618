import { existsSync, readFileSync } from 'node:fs';
import type { Scope } from '../core/scope.ts';
import { vkCreateShaderModule, type VkShaderModule } from '../native/vulkan.ts';
import type { Gpu } from './gpu.ts';

/** Loads the SPIR-V that the build made from `native-shaders/<path>`. */
export function loadShader(gpu: Gpu, scope: Scope, path: string): VkShaderModule {
  const [plain, overTexels] = ['spv', 'texels.spv'].map(
    (ending) => new URL(`../../dist/shaders/${path}.${ending}`, import.meta.url),
  );
  const pCode = readFileSync(
    gpu.facts.prefersTexels && existsSync(overTexels) ? overTexels : plain,
  );
  return gpu.own(scope, 'VkShaderModule', path, vkCreateShaderModule(gpu.device, { pCode }));
}

/** Modules by their path under native-shaders/. */
export type Shaders = Readonly<Record<string, VkShaderModule>>;

export const loadShaders = (gpu: Gpu, scope: Scope, paths: readonly string[]): Shaders =>
  Object.fromEntries(paths.map((path) => [path, loadShader(gpu, scope, path)]));
