import { Encoder, isSrgb } from '../gpu/encoder.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { HasDrawable } from './13-descriptors.ts';
import type { Stage } from './stage.ts';

export interface HasEncoder {
  readonly encoder: Encoder;
}

export const presentStage: Stage<HasDevice & HasSwapchain & HasDrawable, HasEncoder> = {
  name: 'present',
  needsWindow: true,
  chapter: 'Rendering and presentation',
  explanation:
    'Each frame waits for its fence and records the scene into the offscreen target. It then ' +
    "borrows one of the swapchain's images and records the target into that, encoded as sRGB. " +
    'It submits both passes, and queues the image to be shown.',

  run({ gpu, swapchain, drawable }, scope) {
    const encoder = new Encoder(gpu, scope, swapchain.format, 'window');
    encoder.pipelineFor(drawable.blendSpace);
    return { encoder };
  },

  describe: ({ swapchain }) => ({
    'sRGB encoding': isSrgb(swapchain.format) ? 'by the image format' : 'by the shader',
  }),
};
