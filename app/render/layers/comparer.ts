// Draws a comparison of layers into a Target of its own. It only ever reads the layers.
import type { Rectangle } from '../../core/geometry.ts';
import { Slot } from '../../core/slot.ts';
import type { Scope } from '../../core/scope.ts';
import { FrameSets, layoutOf, type DescriptorSet } from '../../gpu/descriptors.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as COMPARE from '../../gpu/generated/layers/compare.frag.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createSampler, UNFILTERED } from '../../gpu/image.ts';
import { limitTo } from '../../gpu/pass.ts';
import { drawCover, graphicsPipeline, OPAQUE, type Pipeline } from '../../gpu/pipeline.ts';
import { CONTENTS, createTarget, type Target } from '../../gpu/target.ts';
import { type VkSampler } from '../../native/vulkan.ts';
import type { Homography } from '../../scene/homography.ts';
import { SANS, type Context2d } from '../overlay/canvas.ts';
import { Sheet, sheetPipeline } from '../overlay/sheet.ts';
import {
  cellsOf,
  comparisonSize,
  hasScale,
  SCALE_HEIGHT,
  scaleHeight,
  type Comparison,
} from './comparison.ts';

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
  readonly fixation: number;
  readonly degreesPerUnit: number;
  /** To align the pair: from the first's pixels to the second's. */
  readonly toSecond?: Homography;
}

/** The part of each layer that fills its cell: a corner and a side, as shares of the layer. */
export type Zoom = readonly [x: number, y: number, side: number];

export const WHOLE: Zoom = [0, 0, 1];

function paintScale(
  context: Context2d,
  bar: Rectangle,
  times: number,
  { compare, heatScale }: Comparison,
): void {
  const labels =
    compare === 'difference'
      ? ['0', '', `${heatScale / 2} of 255`, '', `${heatScale} or more`]
      : ['too far', '-1°', 'at rest', '+1°', 'too near'];
  context.font = `${12 * times}px ${SANS}`;
  context.fillStyle = '#e6e8ec';
  labels.forEach((text, i) => {
    // A narrow bar has room only for its ends and its middle.
    if (i % 2 && bar.width < 280 * times) return;
    context.textAlign = i === 0 ? 'left' : i === 4 ? 'right' : 'center';
    context.fillText(text, bar.x + (bar.width * i) / 4, 38 * times);
  });
}

export class Comparer {
  private readonly sets: FrameSets;
  private readonly sampler: VkSampler;
  private readonly pipelines: Pipeline[] = [];
  private readonly output: Slot<{ target: Target; scale: Sheet }>;
  private readonly cell = new COMPARE.Cell();

  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
  ) {
    this.sets = new FrameSets(gpu, scope, layoutOf(gpu, COVER, COMPARE));
    this.sampler = createSampler(gpu, scope, label, UNFILTERED);
    this.output = new Slot(scope, label);
  }

  draw(
    frame: Frame,
    comparison: Comparison,
    { targets, fixation, degreesPerUnit, toSecond }: Sources,
    seconds: number,
    zoom = WHOLE,
  ): Target {
    const { commands } = frame;
    const { compare, pair, acrossModes } = comparison;
    const [first, second] = targets;
    const { target, scale } = this.outputFor(comparison, first);
    frame.pass('compare');
    const set = this.sets.showing(frame, this.sampler, first.colour.image, second.colour.image);
    const times = scaleHeight(first.size) / SCALE_HEIGHT;
    const barWidth = Math.ceil(Math.min(420 * times, 0.9 * target.size.width));
    const bar = {
      x: (target.size.width - barWidth) >> 1,
      y: first.size.height + Math.round(10 * times),
      width: barWidth,
      height: Math.round(12 * times),
    };
    if (hasScale(compare))
      scale.paint(frame, (context) => paintScale(context, bar, times, comparison));

    target.start(BACKGROUND, 'encoded');
    target.begin(commands);
    for (const cell of cellsOf(comparison, first.layers, first.size, seconds)) {
      const isMixed = MIXES.includes(compare);
      const other = isMixed && !acrossModes && compare !== 'disparity' ? pair[1] : cell.layer;
      const amount = compare === 'wipe' ? comparison.wipe : comparison.heatScale;
      this.cell.assign({
        depths: first.depthRange,
        layers: [cell.layer, other],
        amount,
        fixation,
        degreesPerUnit,
        zoom,
        toSecondX: [0, 3, 6].map((i) => toSecond?.[i] ?? 0),
        toSecondY: [1, 4, 7].map((i) => toSecond?.[i] ?? 0),
        toSecondW: [2, 5, 8].map((i) => toSecond?.[i] ?? 0),
      });
      this.fill(
        frame,
        cell,
        this.pipelineFor(isMixed ? compare : MIXES[cell.side], first, target, !!toSecond),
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

  private fill(frame: Frame, place: Rectangle, pipeline: Pipeline, set: DescriptorSet): void {
    limitTo(frame.commands, place);
    pipeline.bind(frame, set);
    pipeline.push(frame, this.cell);
    drawCover(frame);
  }

  private outputFor({ compare }: Comparison, { layers, size: eye }: Target) {
    const size = comparisonSize(compare, layers, eye);
    const { gpu } = this;
    return this.output.sized(size, (scope) => {
      const target = createTarget(gpu, scope, size, 1);
      const strip = { width: size.width, height: scaleHeight(eye) };
      return { target, scale: new Sheet(gpu, scope, sheetPipeline(gpu, target.format), strip) };
    });
  }

  private pipelineFor(
    mix: string,
    source: Target,
    { format }: Target,
    isAligned = false,
  ): Pipeline {
    const constants = {
      CONTENTS: CONTENTS.indexOf(source.contents),
      MIX: MIXES.indexOf(mix),
      ALIGNED: isAligned,
    };
    const index = 2 * (constants.CONTENTS * MIXES.length + constants.MIX) + Number(isAligned);
    return (this.pipelines[index] ??= graphicsPipeline(this.gpu, {
      vertex: COVER,
      fragment: COMPARE,
      constants,
      pass: format,
      blend: OPAQUE,
    }));
  }
}
