import type { Renderer } from '../gpu/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import type { SplatOptions } from './splats/renderer.ts';

export type RenderOptions = SplatOptions;

/** A line a scene kind. Each is imported on first use, so that none pays for another's libraries. */
export async function rendererFor(scene: Scene, options: RenderOptions = {}): Promise<Renderer> {
  switch (scene.kind) {
    case 'splats':
      return (await import('./splats/renderer.ts')).splatRenderer(scene, options);
    case 'points':
      return (await import('./points/renderer.ts')).pointRenderer(scene);
    case 'mesh':
      return (await import('./mesh/renderer.ts')).meshRenderer(scene);
    case 'group': {
      const parts = await Promise.all(scene.parts.map((part) => rendererFor(part, options)));
      return (await import('./group/renderer.ts')).groupRenderer(scene, parts);
    }
    case 'tiles':
      return (await import('./tiles/renderer.ts')).tileRenderer(scene);
  }
}
