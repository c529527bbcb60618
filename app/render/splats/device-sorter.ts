// The radix sort of splats/radix.glsl. Nothing is read back, so the host never waits for it.
import { either, memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createBuffer } from '../../gpu/buffer.ts';
import { DescriptorSet, layoutOf, type BufferRange } from '../../gpu/descriptors.ts';
import * as BASES from '../../gpu/generated/splats/radix-bases.comp.ts';
import * as COUNT from '../../gpu/generated/splats/radix-count.comp.ts';
import * as SCAN from '../../gpu/generated/splats/radix-scan.comp.ts';
import * as SCATTER from '../../gpu/generated/splats/radix-scatter.comp.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { computePipeline, dispatch } from '../../gpu/pipeline.ts';
import { vkCmdPipelineBarrier2 } from '../../native/vulkan.ts';
import { DRAW_COMMAND, wordBuffer, type CreateSorter } from './sorter.ts';

const DIGITS = 256;
const KEYS_A_BLOCK = 32 * SCATTER.workgroup[0];
/** For one round, in blended pixels. */
const WORK_A_KEY = 8;

const BETWEEN_STEPS = memoryBarrier(Uses.compute, Uses.compute);
const BEFORE_DRAWING = memoryBarrier(Uses.compute, either(Uses.indirect, Uses.vertexRead));

const blocksFor = (keys: number): number => Math.ceil(keys / KEYS_A_BLOCK);

function createSteps(gpu: Gpu) {
  const layout = layoutOf(gpu, COUNT, SCAN, BASES, SCATTER);
  const step = (
    shader: typeof COUNT | typeof SCAN | typeof BASES | typeof SCATTER,
    groups: (keys: number) => number,
  ) => ({ groups, pipeline: computePipeline(gpu, { layout, shader }) });
  const steps = [
    step(COUNT, blocksFor),
    step(SCAN, () => DIGITS),
    step(BASES, () => 1),
    step(SCATTER, blocksFor),
  ];
  return { layout, steps };
}

export const createDeviceSorter: CreateSorter = ({ gpu, scope, layers: views }, slots) => {
  const { layout, steps } = createSteps(gpu);
  const words = (label: string, length: number) =>
    createBuffer(gpu, scope, wordBuffer(label, length));
  const shared = {
    draw: createBuffer(gpu, scope, DRAW_COMMAND),
    counts: words('digit counts', blocksFor(slots) * DIGITS),
    totals: words('digit totals', DIGITS),
  };
  const home = [words('depth keys', slots * views), words('splat order', slots * views)];
  const away = [words('spare keys', slots), words('spare order', slots)];
  const setFor = ([keys, values]: BufferRange[], [sortedKeys, sortedValues]: BufferRange[]) =>
    new DescriptorSet(gpu, scope, layout, { ...shared, keys, values, sortedKeys, sortedValues });
  // An even number of rounds, there and back, leaves the result at home.
  const ranked = [words('ranks', slots), words('order by rank', slots)];
  const roundTrip = (own: BufferRange[], first = own) => {
    const [there, back] = [setFor(own, away), setFor(away, own)];
    return [first === own ? there : setFor(first, away), back, there, back];
  };
  const rankSets = roundTrip(ranked);
  const sets = Array.from({ length: views }, (_, view) => {
    const own = home.map(({ handle }) => ({ handle, offset: 4 * view * slots, size: 4 * slots }));
    return roundTrip(own, [own[0], ranked[1]]);
  });
  const constants = new SCATTER.Round();

  function sortBy(
    frame: Frame,
    rounds: readonly DescriptorSet[],
    length: number,
    followsRanks: boolean,
  ): void {
    for (let round = 0; round < rounds.length; round++) {
      frame.spend(WORK_A_KEY * length);
      constants.shift = 8 * round;
      constants.isFirst = round === 0 && !followsRanks;
      constants.looksUp = round === 0 && followsRanks;
      for (const { pipeline, groups } of steps) {
        vkCmdPipelineBarrier2(frame.commands, BETWEEN_STEPS);
        pipeline.bind(frame, rounds[round]);
        pipeline.push(frame, constants);
        dispatch(gpu, frame, groups(length));
      }
    }
  }

  return {
    keys: home[0],
    ranks: ranked[0],
    order: home[1],
    drawCommand: shared.draw,
    sort(frame, length, viewsToSort, breaksTies) {
      frame.pass('sort');
      constants.splatCount = length;
      // The sort is stable, so equal keys stay in the order of their ranks.
      if (breaksTies) sortBy(frame, rankSets, length, false);
      for (let view = 0; view < viewsToSort; view++) sortBy(frame, sets[view], length, breaksTies);
      vkCmdPipelineBarrier2(frame.commands, BEFORE_DRAWING);
    },
  };
};
