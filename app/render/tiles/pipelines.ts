import { createLayout, GRAPHICS, type Layout } from '../../gpu/descriptors.ts';
import { createGraphicsPipeline, PREMULTIPLIED, type Pipeline } from '../../gpu/pipeline.ts';
import type { StepContext } from '../../gpu/renderer.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import { SOURCES, type Run } from './sprite-list.ts';

const VERTEX = 'tiles/sprite.vert';
const PLAIN = 'tiles/sprite.frag';
const BLENDED = 'tiles/blended-sprite.frag';
const OUTLINES = { vertex: 'tiles/outlines.vert', fragment: 'tiles/outlines.frag' };

/** The size of the Layer block in tiles/layer.glsl. */
export const LAYER_FLOATS = 10;

const hasBlendModes = ({ layers }: TileMapScene): boolean =>
  layers.some(({ blendMode }) => blendMode !== 'normal');

export const shadersFor = (scene: TileMapScene): string[] => [
  VERTEX,
  PLAIN,
  ...(hasBlendModes(scene) ? [BLENDED] : []),
  ...Object.values(OUTLINES),
];

export interface MapPipelines {
  readonly layout: Layout;
  /** Whether the layout ends with a copy of the picture so far, for blend modes. */
  readonly readsBackdrop: boolean;
  readonly outlines: Pipeline;
  forRun(run: Run, blends: boolean): Pipeline;
}

export function createPipelines(
  { gpu, scope, pass, choices, layers }: StepContext,
  shaders: Shaders,
  scene: TileMapScene,
): MapPipelines {
  const readsBackdrop = hasBlendModes(scene);
  const common = ['frameUniforms', 'array', 'texture', 'texture', 'array'] as const;
  const layout = createLayout(gpu, scope, {
    label: 'sprites',
    stages: GRAPHICS,
    bindings: readsBackdrop ? [...common, 'texture'] : common,
    pushConstantBytes: 4 * LAYER_FLOATS,
  });
  /** By source, and then by whether it is minified. */
  const variants = (fragment: string): Pipeline[][] =>
    SOURCES.map((source, index) =>
      (source === 'overview' ? [1] : [0, 1]).map((isMinified) =>
        createGraphicsPipeline(gpu, scope, {
          label: `sprites from ${source}`,
          layout,
          vertex: shaders[VERTEX],
          fragment: shaders[fragment],
          constants: [index, isMinified],
          pass,
          blend: choices.blend ?? PREMULTIPLIED,
        }),
      ),
    );
  const plain = variants(PLAIN);
  const blended = readsBackdrop ? variants(BLENDED) : [];

  const outlines = createGraphicsPipeline(gpu, scope, {
    label: 'outlines',
    layout: createLayout(gpu, scope, {
      label: 'outlines',
      stages: GRAPHICS,
      bindings: ['texture'],
    }),
    vertex: shaders[OUTLINES.vertex],
    fragment: shaders[OUTLINES.fragment],
    constants: [layers],
    pass,
    blend: PREMULTIPLIED,
  });
  return {
    layout,
    readsBackdrop,
    outlines,
    forRun({ source, isMinified }, blends) {
      const choice = (blends ? blended : plain)[SOURCES.indexOf(source)];
      return choice[isMinified ? choice.length - 1 : 0];
    },
  };
}
