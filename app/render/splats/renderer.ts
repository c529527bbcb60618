// Each frame: cull, project and colour in a compute shader; sort by depth; rasterize.
import type { Gpu } from '../../gpu/gpu.ts';
import { defineRenderer, type Renderer } from '../../gpu/renderer.ts';
import { hasSolidCores, type SplatScene } from '../../scene/splats.ts';
import { blendPath } from './blend-path.ts';
import { canSortOnDevice, deviceSort } from './device-sorter.ts';
import { hostSort } from './host/sorter.ts';
import { drawnDegree, uploadPages } from './pages.ts';
import { createProjectPipelines, PROJECT, Projector, slotsFor } from './projector.ts';
import type { SplatPath } from './rasterizer.ts';
import { tilePath } from './tile-path.ts';

export interface SplatOptions {
  /** `auto` is tiles on a CPU device, and blending on a GPU. */
  readonly splatPath?: 'auto' | 'blend' | 'tiles';
  /** For blending. By default, the host for a CPU device and the device for a GPU. */
  readonly sortOn?: 'host' | 'device';
}

function choosePath({ facts }: Gpu, { splatPath = 'auto', sortOn }: SplatOptions): SplatPath {
  if (splatPath === 'tiles' || (splatPath === 'auto' && facts.isCpu)) return tilePath;
  const onDevice = (sortOn ? sortOn === 'device' : !facts.isCpu) && canSortOnDevice(facts);
  return blendPath(onDevice ? deviceSort : hostSort);
}

export const splatRenderer = (scene: SplatScene, options: SplatOptions = {}): Renderer =>
  defineRenderer({
    pipelineKey: [
      'splats',
      drawnDegree(scene),
      scene.sortsByDistance,
      hasSolidCores(scene),
      options.splatPath,
    ].join(),

    obeys: ['blend'],

    shaders: (gpu, pass) => [PROJECT, ...choosePath(gpu, options).shaders(pass)],

    pipeline(context, shaders) {
      const path = choosePath(context.gpu, options);
      const project = createProjectPipelines(context, shaders, scene);
      return { path, project, rasterize: path.pipelines(context, shaders, hasSolidCores(scene)) };
    },

    buffers: async (context) => ({
      slots: slotsFor(context, scene),
      pages: await uploadPages(context, scene),
    }),

    texture: () => undefined,

    descriptors(context, { pipelines: { path, project, rasterize }, buffers: { slots, pages } }) {
      const rasterizer = path.create(context, rasterize, slots);
      const projector = new Projector(context, scene, project, pages, slots, rasterizer.inputs);
      return {
        blendSpace: scene.isLinear ? 'linear' : 'encoded',
        draw(frame, view, target) {
          projector.project(frame, view, target.size);
          rasterizer.draw(frame, view, target, projector);
        },
      };
    },
  });
