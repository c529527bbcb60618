import { layoutOf } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import * as BLENDED from '../../gpu/generated/tiles/blended-sprite.frag.ts';
import * as PLAIN from '../../gpu/generated/tiles/sprite.frag.ts';
import * as VERTEX from '../../gpu/generated/tiles/sprite.vert.ts';
import { graphicsPipeline, PREMULTIPLIED, type Pipeline } from '../../gpu/pipeline.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import { SOURCES, type Run } from './sprite-list.ts';

export type MapPipelines = ReturnType<typeof createPipelines>;

export function createPipelines({ gpu, pass, choices }: LoadContext, scene: TileMapScene) {
  const readsBackdrop = scene.layers.some(({ blendMode }) => blendMode !== 'normal');
  const layout = layoutOf(gpu, VERTEX, PLAIN, BLENDED);
  /** By source, and then by whether it is minified. */
  const variants = (fragment: typeof PLAIN | typeof BLENDED): Pipeline[][] =>
    SOURCES.map((source, SOURCE) =>
      (source === 'overview' ? [true] : [false, true]).map((IS_MINIFIED) =>
        graphicsPipeline(gpu, {
          layout,
          vertex: VERTEX,
          fragment,
          constants: { SOURCE, IS_MINIFIED },
          pass,
          blend: choices.blend ?? PREMULTIPLIED,
        }),
      ),
    );
  const plain = variants(PLAIN);
  const blended = readsBackdrop ? variants(BLENDED) : [];

  return {
    layout,
    /** Whether it needs a copy of the picture so far, for blend modes. */
    readsBackdrop,
    forRun({ source, isMinified }: Run, blends: boolean): Pipeline {
      const choice = (blends ? blended : plain)[SOURCES.indexOf(source)];
      return choice[isMinified ? choice.length - 1 : 0];
    },
  };
}
