// A barrier in one line.
import type * as vk from '../native/vulkan.ts';
import { short } from './words.ts';

/** Who is at work in each stage. */
const ACTORS: [RegExp, string][] = [
  [/VERTEX_INPUT|INDEX_INPUT|VERTEX_ATTRIBUTE/, 'vertex input'],
  [/DRAW_INDIRECT/, 'indirect draw'],
  [/VERTEX_SHADER/, 'vertex shader'],
  [/FRAGMENT_SHADER/, 'fragment shader'],
  [/COMPUTE_SHADER/, 'compute shader'],
  [/FRAGMENT_TESTS/, 'depth test'],
  [/COLOR_ATTACHMENT_OUTPUT/, 'draw'],
  [/TRANSFER|COPY|BLIT|RESOLVE|CLEAR/, 'copy'],
  [/HOST/, 'host'],
];

/** One side of a barrier, such as "the compute shader's write". Only a write needs waiting for. */
function sideWords(stages = 0n, access = 0n, isSource: boolean, owner?: string): string {
  const stageNames = short('VkPipelineStageFlagBits2', stages);
  if (!access) return stages ? `the stage ${stageNames}` : 'nothing';
  const accessNames = short('VkAccessFlagBits2', access);
  const [reads, writes] = ['READ', 'WRITE'].map((word) => accessNames.includes(word));
  const verb = writes ? (reads && !isSource ? 'read or write' : 'write') : 'read';
  const actors = ACTORS.filter(([stage]) => stage.test(stageNames)).map(([, actor]) => actor);
  if (owner ?? actors.length < 2) return `the ${owner ?? actors.at(0) ?? 'device'}'s ${verb}`;
  // The masks do not say which of several stages reads, and which writes.
  return `${reads && writes ? 'use' : `a ${verb}`} by the ${actors.slice(0, -1).join(', ')} or ${actors.at(-1)}`;
}

export function memoryBarrierWords(subject: string, barrier: vk.VkMemoryBarrier2): string {
  const { srcStageMask, srcAccessMask, dstStageMask, dstAccessMask } = barrier;
  const [source, destination] = [
    sideWords(srcStageMask, srcAccessMask, true),
    sideWords(dstStageMask, dstAccessMask, false),
  ];
  return `${subject}: ${destination}, after ${source}`;
}

/** `isFirst` is set for an image's first barrier in a frame, which can wait only for an earlier one. */
export function imageBarrierWords(
  subject: string,
  barrier: vk.VkImageMemoryBarrier2,
  isFirst: boolean,
): string {
  const [from, to] = [barrier.oldLayout, barrier.newLayout].map((each) =>
    short('VkImageLayout', each),
  );
  const after = sideWords(
    barrier.srcStageMask,
    barrier.srcAccessMask,
    true,
    isFirst ? 'last frame' : undefined,
  );
  return `${subject}: ${from === to ? `stays ${to}` : `${from} to ${to}`}, after ${after}`;
}
