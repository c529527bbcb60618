// The stepper's choices, as flags.
import { Option, type Command } from 'commander';
import { wholeNumber } from '../core/values.ts';
import { VK } from '../native/vulkan.ts';
import { MOST_LAYERS } from '../stages/09-shaders.ts';
import type { Choices } from '../stages/stage.ts';
import { ADDRESSINGS, BLENDS, FILTERS } from '../stepper/choices.ts';
import { expected, parserOf } from './values.ts';

const FORMATS = { unorm: VK.FORMAT_B8G8R8A8_UNORM, srgb: VK.FORMAT_B8G8R8A8_SRGB };

const PRESENT_MODES = {
  fifo: VK.PRESENT_MODE_FIFO_KHR,
  'fifo-relaxed': VK.PRESENT_MODE_FIFO_RELAXED_KHR,
  mailbox: VK.PRESENT_MODE_MAILBOX_KHR,
  immediate: VK.PRESENT_MODE_IMMEDIATE_KHR,
};

function named(flag: string, values: Record<string, unknown>): Option {
  const names = Object.keys(values).join(', ');
  return new Option(flag, names).argParser((name) =>
    Object.hasOwn(values, name) ? values[name] : expected(`one of ${names}`),
  );
}

export const addChoiceFlags = (command: Command): Command =>
  command
    .optionsGroup('Choices:')
    .addOption(named('--surface-format <kind>', FORMATS))
    .addOption(named('--present-mode <mode>', PRESENT_MODES))
    .option(
      '--image-count <n>',
      "the swapchain's images, within the surface's range",
      parserOf(wholeNumber(1, 16)),
    )
    .option(
      '--views <n>',
      'layers that one draw fills, shown side by side',
      parserOf(wholeNumber(1, MOST_LAYERS)),
    )
    .option('--render-pass', 'a classic render pass and framebuffers, not dynamic rendering')
    .addOption(named('--blend <state>', BLENDS))
    .addOption(named('--filter <filter>', FILTERS))
    .addOption(named('--addressing <mode>', ADDRESSINGS))
    .optionsGroup('Options:');

export function choicesOf(command: Command): Choices {
  const flags = command.opts<Choices & { views?: number; renderPass?: boolean }>();
  const { surfaceFormat, presentMode, imageCount, blend, filter, addressing } = flags;
  return {
    surfaceFormat,
    presentMode,
    imageCount,
    layers: flags.views,
    usesRenderPass: flags.renderPass,
    blend,
    filter,
    addressing,
  };
}
