// The host's side of common/cut.glsl.
import { IDENTITY, type Vec3 } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { SELECTION_COLOUR } from '../core/view.ts';
import { ARRAY_USAGE, asArray, type ShaderArray } from '../gpu/arrays.ts';
import { Uses } from '../gpu/barriers.ts';
import { createBuffer, type GpuBuffer } from '../gpu/buffer.ts';
import type { Crop, Edits } from '../gpu/generated/points/scatter.comp.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { patchBuffer, type Items } from '../gpu/upload.ts';
import { VK } from '../native/vulkan.ts';
import type { PartView } from '../scene/part-view.ts';

function writeCrop(block: Crop, { cut: { crop }, object }: PartView, origin: Vec3): void {
  const { turn, scale, shift } = object.transform;
  for (let k = 0; k < 3; k++) {
    let moved = shift[k];
    for (let axis = 0; axis < 3; axis++) {
      block.toProject[axis][k] = scale * turn[3 * axis + k];
      moved += scale * turn[3 * axis + k] * origin[axis];
    }
    block.least[k] = crop ? crop.min[k] - moved : -Infinity;
    block.most[k] = crop ? crop.max[k] - moved : Infinity;
  }
}

export function writeEdits(
  block: Pick<Edits, 'crop' | 'grade' | 'selection'>,
  view: PartView,
  origin: Vec3,
): void {
  const { grade = IDENTITY.turn } = view.object;
  writeCrop(block.crop, view, origin);
  for (let k = 0; k < 3; k++) {
    for (let column = 0; column < 3; column++) block.grade[column][k] = grade[3 * column + k];
    block.selection[k] = SELECTION_COLOUR[k];
  }
  block.selection[3] = view.showsSelection ? 0.5 : 0;
}

/** States are compared, and sent, in runs of this many. */
const RUN = 2 ** 14;

/** The device's copy of an object's states. */
export class StateBuffer {
  readonly array: ShaderArray;
  private readonly buffer: GpuBuffer;
  /** Until there are states, it holds nothing, and shaders do not read it. */
  private sent?: Uint8Array;

  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
    private readonly count: number,
  ) {
    const usage = ARRAY_USAGE | VK.BUFFER_USAGE_TRANSFER_DST_BIT;
    this.buffer = createBuffer(gpu, scope, {
      label: 'states',
      size: 4 * Math.ceil(count / 4),
      usage,
    });
    this.array = asArray(gpu, scope, 'states', this.buffer, 1);
  }

  /** Sends only the runs that have changed. An edit makes a new array, and never changes an old one. */
  follow(states: Uint8Array | undefined): void {
    const { gpu, buffer, count, sent } = this;
    if (!states || states === sent) return;
    const part = (all: Uint8Array, start: number, length: number): Uint8Array =>
      all.subarray(start, start + length);
    const items: Items = {
      count,
      stride: 1,
      write: (staging, start, length) =>
        new Uint8Array(staging).fill(0).set(part(states, start, length)),
    };
    for (let start = 0; start < count; start += RUN) {
      const length = Math.min(RUN, count - start);
      if (sent && Buffer.compare(part(sent, start, length), part(states, start, length)) === 0)
        continue;
      patchBuffer(gpu, buffer, { use: Uses.computeRead, items }, start, start + length);
    }
    this.sent = states;
  }
}
