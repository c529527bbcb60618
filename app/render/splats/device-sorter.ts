// The radix sort of splats/radix.glsl. Nothing is read back, so the host never waits for it.
import type { Scope } from '../../core/scope.ts';
import { either, memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createBuffer } from '../../gpu/buffer.ts';
import { COMPUTE, createDescriptorSet, createLayout } from '../../gpu/descriptors.ts';
import type { DeviceFacts } from '../../gpu/device-facts.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createComputePipeline, dispatch } from '../../gpu/pipeline.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import { VK, vkCmdPipelineBarrier2 } from '../../native/vulkan.ts';
import { DRAW_COMMAND, wordBuffer, type Sorter, type SortMethod } from './sorter.ts';

const DIGITS = 256;
const KEYS_AN_INVOCATION = 16;
const ROUNDS = 4;
/** Each takes 1 KiB of shared memory, of which every device has 16. */
const MOST_SUBGROUPS = 8;

const BETWEEN_STEPS = memoryBarrier(Uses.compute, Uses.compute);
const BEFORE_DRAWING = memoryBarrier(Uses.compute, either(Uses.indirect, Uses.vertexRead));

export const canSortOnDevice = ({ limits }: DeviceFacts): boolean =>
  (limits.subgroupSupportedOperations & VK.SUBGROUP_FEATURE_BALLOT_BIT) !== 0;

const shaderOf = (step: string): string => `splats/radix-${step}.comp`;

function createSteps(gpu: Gpu, scope: Scope, shaders: Shaders) {
  const { subgroupSize, maxComputeWorkGroupInvocations, maxComputeWorkGroupSize } =
    gpu.facts.limits;
  const largestGroup = Math.min(maxComputeWorkGroupInvocations, maxComputeWorkGroupSize[0]);
  const subgroups = Math.min(MOST_SUBGROUPS, Math.floor(largestGroup / subgroupSize));
  const groupSize = subgroups * subgroupSize;
  const blocksFor = (keys: number): number => Math.ceil(keys / (groupSize * KEYS_AN_INVOCATION));

  const layout = createLayout(gpu, scope, {
    label: 'radix sort',
    stages: COMPUTE,
    bindings: Array<'storageBuffer'>(7).fill('storageBuffer'),
    pushConstantBytes: 8,
  });
  const step = (name: string, groups: (keys: number) => number) => ({
    groups,
    pipeline: createComputePipeline(gpu, scope, {
      label: `radix ${name}`,
      layout,
      shader: shaders[shaderOf(name)],
      constants: [groupSize, subgroups],
      fullSubgroups: true,
    }),
  });
  const steps = [
    step('count', blocksFor),
    step('scan', () => DIGITS),
    step('bases', () => 1),
    step('scatter', blocksFor),
  ];
  return { layout, steps, blocksFor };
}

function createSorter(
  gpu: Gpu,
  scope: Scope,
  { layout, steps, blocksFor }: ReturnType<typeof createSteps>,
  slots: number,
  views: number,
): Sorter {
  const words = (label: string, length: number) =>
    createBuffer(gpu, scope, wordBuffer(label, length));
  const drawCommand = createBuffer(gpu, scope, DRAW_COMMAND);
  const shared = [
    drawCommand,
    words('digit counts', blocksFor(slots) * DIGITS),
    words('digit totals', DIGITS),
  ];
  const home = [words('depth keys', slots * views), words('splat order', slots * views)];
  const away = [words('spare keys', slots), words('spare order', slots)];
  // An even number of rounds, there and back, leaves the result at home.
  const sets = Array.from({ length: views }, (_, view) => {
    const own = home.map(({ handle }) => ({ handle, offset: 4 * view * slots, size: 4 * slots }));
    return [
      createDescriptorSet(gpu, scope, layout, [...shared, ...own, ...away]),
      createDescriptorSet(gpu, scope, layout, [...shared, ...away, ...own]),
    ];
  });
  const constants = new Uint32Array(2);

  return {
    keys: home[0],
    order: home[1],
    drawCommand,
    sort({ commands }, length, viewsToSort) {
      constants[1] = length;
      for (let round = 0; round < ROUNDS * viewsToSort; round++) {
        constants[0] = (round % ROUNDS) * 8;
        for (const { pipeline, groups } of steps) {
          vkCmdPipelineBarrier2(commands, BETWEEN_STEPS);
          pipeline.bind(commands, sets[Math.floor(round / ROUNDS)][round % 2]);
          pipeline.push(commands, constants);
          dispatch(gpu, commands, groups(length));
        }
      }
      vkCmdPipelineBarrier2(commands, BEFORE_DRAWING);
    },
  };
}

export const deviceSort: SortMethod = {
  shaders: ['count', 'scan', 'bases', 'scatter'].map(shaderOf),
  pipelines(gpu, scope, shaders) {
    const steps = createSteps(gpu, scope, shaders);
    return (owner, slots, views) => createSorter(gpu, owner, steps, slots, views);
  },
};
