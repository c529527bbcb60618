import { existsSync, readFileSync } from 'node:fs';
import { vkCreateShaderModule, type VkShaderModule } from '../native/vulkan.ts';
import type { Gpu } from './gpu.ts';

/** An `array` is one of arrays.ts, whose type of descriptor depends on the device. */
export type BindingType = 'uniforms' | 'storageBuffer' | 'storageImage' | 'texture' | 'array';

/** What a shader asks of the host. Each module under generated/ is one, imported whole. */
export interface Shader {
  /** Under native-shaders/. */
  readonly path: string;
  readonly bindings: Record<string, { readonly binding: number; readonly type: BindingType }>;
  /** The id of each specialization constant. */
  readonly constants: Record<string, number>;
  readonly pushConstantBytes: number;
}

export function readSpirv({ path }: Shader, prefersTexels = false): Uint8Array {
  const [plain, overTexels] = ['spv', 'texels.spv'].map(
    (ending) => new URL(`../../dist/shaders/${path}.${ending}`, import.meta.url),
  );
  return readFileSync(prefersTexels && existsSync(overTexels) ? overTexels : plain);
}

export const moduleOf = (gpu: Gpu, shader: Shader): VkShaderModule =>
  gpu.cached(shader, (scope) => {
    const pCode = readSpirv(shader, gpu.facts.quirks.prefersTexels);
    const module = vkCreateShaderModule(gpu.device, { pCode });
    return gpu.own(scope, 'VkShaderModule', shader.path, module);
  });
