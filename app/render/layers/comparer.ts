// Draws a comparison of layers into a Target of its own. It only ever reads the layers.
import { sameSize, type Rectangle } from '../../core/geometry.ts';
import { Kept } from '../../core/kept.ts';
import type { Scope } from '../../core/scope.ts';
import { createLayout, GRAPHICS, type DescriptorSet, type Layout } from '../../gpu/descriptors.ts';
import { FrameSets, type Frame } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createSampler, UNFILTERED } from '../../gpu/image.ts';
import { limitTo } from '../../gpu/pass.ts';
import { createGraphicsPipeline, drawCover, OPAQUE, type Pipeline } from '../../gpu/pipeline.ts';
import { loadShader } from '../../gpu/shaders.ts';
import { CONTENTS, createTarget, type Target } from '../../gpu/target.ts';
import { type VkSampler } from '../../native/vulkan.ts';
import { SANS, type Context2d } from '../overlay/canvas.ts';
import { createSheetPipeline, Sheet } from '../overlay/sheet.ts';
import { cellsOf, comparisonSize, hasScale, SCALE_HEIGHT, type Comparison } from './comparison.ts';

const label = 'comparison';
const MIXES = [
  'first',
  'second',
  'anaglyph',
  'wipe',
  'difference',
  'disparity',
  'difference scale',
  'disparity scale',
];
const BACKGROUND = [0.078, 0.086, 0.102, 1] as const;

export interface Sources {
  /** For a disparity map, the second holds depths. */
  readonly targets: readonly [Target, Target];
  readonly seconds: number;
  readonly fixation: number;
  readonly degreesPerUnit: number;
}

function paintScale(context: Context2d, bar: Rectangle, { compare, heatScale }: Comparison): void {
  const labels =
    compare === 'difference'
      ? ['0', '', `${heatScale / 2} of 255`, '', `${heatScale} or more`]
      : ['too far', '-1°', 'at rest', '+1°', 'too near'];
  context.font = `12px ${SANS}`;
  context.fillStyle = '#e6e8ec';
  labels.forEach((text, i) => {
    // A narrow bar has room only for its ends and its middle.
    if (i % 2 && bar.width < 280) return;
    context.textAlign = i === 0 ? 'left' : i === 4 ? 'right' : 'center';
    context.fillText(text, bar.x + (bar.width * i) / 4, 38);
  });
}

export class Comparer {
  private readonly layout: Layout;
  private readonly sets: FrameSets;
  private readonly sampler: VkSampler;
  private readonly pipelines: Pipeline[] = [];
  private readonly output: Kept<{ target: Target; scale: Sheet }>;
  private readonly constants = new Float32Array(7);
  private sheetPipeline?: Pipeline;

  constructor(
    private readonly gpu: Gpu,
    private readonly scope: Scope,
  ) {
    const pushConstantBytes = this.constants.byteLength;
    this.layout = createLayout(gpu, scope, {
      label,
      stages: GRAPHICS,
      bindings: ['texture', 'texture'],
      pushConstantBytes,
    });
    this.sets = new FrameSets(gpu, scope, this.layout);
    this.sampler = createSampler(gpu, scope, label, UNFILTERED);
    this.output = new Kept(scope, label);
  }

  draw(
    frame: Frame,
    comparison: Comparison,
    { targets, seconds, fixation, degreesPerUnit }: Sources,
  ): Target {
    const { commands } = frame;
    const { compare, pair, acrossModes } = comparison;
    const [first, second] = targets;
    const { target, scale } = this.outputFor(comparison, first);
    const set = this.sets.showing(frame, this.sampler, first.colour.image, second.colour.image);
    const barWidth = Math.ceil(Math.min(420, 0.9 * target.size.width));
    const bar = {
      x: (target.size.width - barWidth) >> 1,
      y: first.size.height + 10,
      width: barWidth,
      height: 12,
    };
    if (hasScale(compare)) scale.paint(frame, (context) => paintScale(context, bar, comparison));

    target.start(BACKGROUND, 'encoded');
    target.begin(commands);
    for (const cell of cellsOf(comparison, first.layers, first.size, seconds)) {
      const isMixed = MIXES.includes(compare);
      const other = isMixed && !acrossModes && compare !== 'disparity' ? pair[1] : cell.layer;
      const amount = compare === 'wipe' ? comparison.wipe : comparison.heatScale;
      this.constants.set([
        ...first.depthRange,
        cell.layer,
        other,
        amount,
        fixation,
        degreesPerUnit,
      ]);
      this.fill(
        frame,
        cell,
        this.pipelineFor(isMixed ? compare : MIXES[cell.side], first, target),
        set,
      );
    }
    if (hasScale(compare)) {
      this.fill(frame, bar, this.pipelineFor(`${compare} scale`, first, target), set);
      scale.draw(frame, 0, first.size.height);
    }
    target.end(commands);
    target.finish(commands);
    return target;
  }

  private fill(
    { commands }: Frame,
    place: Rectangle,
    pipeline: Pipeline,
    set: DescriptorSet,
  ): void {
    limitTo(commands, place);
    pipeline.bind(commands, set);
    pipeline.push(commands, this.constants);
    drawCover(commands);
  }

  private outputFor({ compare }: Comparison, { layers, size: eye }: Target) {
    const size = comparisonSize(compare, layers, eye);
    const { gpu, output } = this;
    if (output.value && sameSize(output.value.target.size, size)) return output.value;
    return output.replace((scope) => {
      const target = createTarget(gpu, scope, size, 1);
      this.sheetPipeline ??= createSheetPipeline(gpu, this.scope, target.format);
      return {
        target,
        scale: new Sheet(gpu, scope, this.sheetPipeline, {
          width: size.width,
          height: SCALE_HEIGHT,
        }),
      };
    });
  }

  private pipelineFor(mix: string, source: Target, target: Target): Pipeline {
    const { gpu, scope, layout } = this;
    const constants = [CONTENTS.indexOf(source.contents), MIXES.indexOf(mix)];
    return (this.pipelines[constants[0] * MIXES.length + constants[1]] ??= createGraphicsPipeline(
      gpu,
      scope,
      {
        label: `${label}, ${mix}`,
        layout,
        vertex: loadShader(gpu, scope, 'output/cover.vert'),
        fragment: loadShader(gpu, scope, 'layers/compare.frag'),
        constants,
        pass: target.format,
        blend: OPAQUE,
      },
    ));
  }
}
