// What a reader may change at each stage. The stepper then runs the later stages again.
import { capitalised } from '../../core/text.ts';
import type { SceneChoices } from '../../gpu/drawable.ts';
import { mostViews } from '../../gpu/target.ts';
import { enumName } from '../../native/vulkan.ts';
import { kindsIn } from '../../project/kinds/kinds.ts';
import { MOST_LAYERS } from '../../stages/09-shaders.ts';
import type { Choices, Request } from '../../stages/stage.ts';
import { ADDRESSINGS, BLENDS, FILTERS } from '../../stepper/choices.ts';
import type { Stepper } from '../../stepper/stepper.ts';
import { choice, type Widgets } from '../../ui/widgets.ts';

const from = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i);
const shortName = (name: string): string => name.replace(/^VK_(FORMAT|PRESENT_MODE)_|_KHR$/g, '');

/** For a stage that has run, so that what the device offers is known. */
export function choicesAt(
  stage: string,
  { context, guest }: Stepper,
  change: (changes: Partial<Request>) => void,
): Widgets {
  const { choices = {}, verdicts, swapchain, facts } = context;
  if (!verdicts || !facts) return [];
  const choose = (changes: Choices): void => change({ choices: { ...choices, ...changes } });
  const named = <Name extends keyof SceneChoices>(
    label: string,
    name: Name,
    values: Record<string, Choices[Name]>,
  ) =>
    (!guest || kindsIn(guest.scene).some(({ obeys }) => obeys.includes(name))) &&
    choice(
      label,
      [undefined, ...Object.keys(values)],
      Object.keys(values).find((key) => values[key] === choices[name]),
      (key) => choose({ [name]: key && values[key] }),
      (key) => capitalised(key ?? 'its own'),
    );

  switch (stage) {
    case 'physical-device':
      return [
        choice(
          'Device',
          from(0, verdicts.length - 1),
          verdicts.findIndex(({ chosen }) => chosen),
          (index) => change({ wantedDevice: String(index) }),
          (index) => `${index}: ${verdicts[index].candidate.name}`,
        ),
      ];
    case 'swapchain': {
      if (!swapchain) return [];
      const { minImageCount, maxImageCount } = swapchain.capabilities;
      return [
        choice(
          'Surface format',
          swapchain.offeredFormats,
          swapchain.format,
          (surfaceFormat) => choose({ surfaceFormat }),
          (format) => shortName(enumName('VkFormat', format)),
        ),
        choice(
          'Present mode',
          swapchain.offeredModes,
          swapchain.presentMode,
          (presentMode) => choose({ presentMode }),
          (mode) => shortName(enumName('VkPresentModeKHR', mode)),
        ),
        choice(
          'Image count',
          from(minImageCount, Math.min(maxImageCount || Infinity, minImageCount + 3)),
          swapchain.images.length,
          (imageCount) => choose({ imageCount }),
        ),
      ];
    }
    case 'attachments':
      return [
        choice(
          'Number of layers',
          from(1, Math.min(mostViews({ facts }), MOST_LAYERS)),
          choices.layers ?? 1,
          (layers) => choose({ layers: layers > 1 ? layers : undefined }),
        ),
        !guest &&
          choice(
            'Rendering',
            [undefined, true],
            choices.usesRenderPass,
            (usesRenderPass) => choose({ usesRenderPass }),
            (isClassic) => (isClassic ? 'Render pass' : 'Dynamic'),
          ),
      ];
    case 'pipeline':
      return [named('Blend state', 'blend', BLENDS)];
    case 'texture':
      return [
        named('Sampler filter', 'filter', FILTERS),
        named('Sampler addressing', 'addressing', ADDRESSINGS),
      ];
    default:
      return [];
  }
}
