import { Encoder, isSrgb } from '../gpu/encoder.ts';
import { Presenter } from '../gpu/presenter.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { HasImageViews } from './07-image-views.ts';
import type { HasDrawable } from './13-descriptors.ts';
import type { HasSync } from './15-sync.ts';
import type { Stage } from './stage.ts';

export interface HasPresenter {
  readonly presenter: Presenter;
  readonly encoder: Encoder;
}

type Needs = HasDevice & HasSwapchain & HasImageViews & HasDrawable & HasSync;

export const presentStage: Stage<Needs, HasPresenter> = {
  name: 'present',
  needsWindow: true,
  chapter: 'Rendering and presentation',
  explanation:
    'Each frame waits for its fence and records the scene into the offscreen target. It then ' +
    "borrows one of the swapchain's images and records the target into that, encoded as sRGB. " +
    'It submits both passes, and queues the image to be shown.',

  run({ gpu, swapchain, windowImages, drawable, frames, semaphores }, scope) {
    const encoder = new Encoder(gpu, scope, swapchain.format, 'window');
    encoder.pipelineFor(drawable.blendSpace);
    return {
      encoder,
      presenter: new Presenter(gpu, swapchain.handle, windowImages, frames, semaphores),
    };
  },

  describe: ({ swapchain }) => ({
    'sRGB encoding': isSrgb(swapchain.format) ? 'by the image format' : 'by the shader',
  }),
};
