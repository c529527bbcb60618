// Gathers a table, from any format, into a point cloud.
import { FileError } from '../../core/errors.ts';
import { vector, type Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { counted, grouped } from '../../core/text.ts';
import { upOf } from '../../scene/axes.ts';
import { keepPointsInPlace } from '../../scene/cut.ts';
import type { PointScene } from '../../scene/points.ts';
import { mapAxes, originAmong, sampleIndex } from '../../scene/positions.ts';
import type { InputFile } from '../input-file.ts';
import { FLOAT32_MAX, notesOf } from '../splat-contents.ts';
import { Colours } from './colours.ts';
import { layOut, layoutNote } from './geographic.ts';
import { areMissingReturns } from './missing-returns.ts';
import { drawnColumns } from './roles.ts';
import type { PointTable, Survey } from './table.ts';

const ORIGIN_SAMPLE = 512;

const magnitudeAt = (rows: Float64Array, at: number): number =>
  Math.abs(rows[at]) + Math.abs(rows[at + 1]) + Math.abs(rows[at + 2]);

/** Any two such points are a float apart. */
const isUsable = (magnitude: number): boolean => magnitude < FLOAT32_MAX / 2;

const [UNUSABLE, USABLE, AT_ZERO] = [0, 1, 2];

type Layout = ReturnType<typeof layOut> | undefined;

/** Says what the position at `at` is, and lays it out. */
function placeRow(rows: Float64Array, at: number, layout: Layout): number {
  const isZero = magnitudeAt(rows, at) === 0;
  layout?.(rows, at);
  if (!isUsable(magnitudeAt(rows, at))) return UNUSABLE;
  return isZero ? AT_ZERO : USABLE;
}

class CloudBuilder {
  /** For each row, what `placeRow` said. */
  readonly states: Uint8Array;
  readonly colours?: Colours;
  private readonly positions: Float32Array;
  private readonly intensities?: Float32Array;
  private readonly width: number;
  private origin?: Vec3;
  private kept = 0;
  private zeros = 0;
  rowsRead = 0;

  constructor(
    private readonly table: PointTable,
    private readonly layout: Layout,
    white?: number,
  ) {
    const { mostRows, roles, leastWhite } = table;
    this.width = drawnColumns(roles).length;
    this.states = new Uint8Array(mostRows);
    this.positions = new Float32Array(mostRows * 3);
    if (roles.colour) this.colours = new Colours(mostRows, leastWhite, white);
    if (roles.intensity !== undefined) this.intensities = new Float32Array(mostRows);
  }

  add(rows: Float64Array, count: number): void {
    const { width, positions, colours, intensities } = this;
    const states = this.states.subarray(this.rowsRead, (this.rowsRead += count));
    for (let row = 0; row < count; row++) {
      states[row] = placeRow(rows, row * width, this.layout);
      if (states[row] !== UNUSABLE) colours?.white.weigh(rows, row * width + 3);
    }
    const origin = (this.origin ??= this.findOrigin(rows, states)) ?? vector();
    for (let row = 0, at = 0; row < count; row++, at += width) {
      if (states[row] === UNUSABLE) continue;
      if (states[row] === AT_ZERO) this.zeros++;
      const point = this.kept++;
      for (let k = 0; k < 3; k++) positions[point * 3 + k] = rows[at + k] - origin[k];
      colours?.store(rows, at + 3, point);
      const intensity = rows[at + width - 1];
      if (intensities) intensities[point] = Math.abs(intensity) < FLOAT32_MAX ? intensity : 0;
    }
  }

  /** From the first rows, so that the cloud never has to be held in doubles. */
  private findOrigin(rows: Float64Array, states: Uint8Array): Vec3 | undefined {
    const usable = [...states.keys()].filter((row) => states[row] === USABLE);
    const sample = Array.from({ length: Math.min(usable.length, ORIGIN_SAMPLE) }, (_, i) => {
      const row = usable[sampleIndex(i, ORIGIN_SAMPLE, usable.length)];
      return mapAxes((axis) => rows[row * this.width + axis]);
    });
    return sample.length > 0 ? originAmong(sample) : undefined;
  }

  /** Gives the points at zero their place, unless they are missing returns, which it counts. */
  private settleZeros(origin: Vec3, pointStates: Uint8Array): number {
    const { positions, zeros } = this;
    const zero = new Float64Array(3);
    this.layout?.(zero, 0);
    const offset = mapAxes((axis) => zero[axis] - origin[axis]);
    const others = new Float32Array(3 * Math.min(this.kept - zeros, 2 ** 16));
    for (let point = 0, filled = 0; point < pointStates.length; point++) {
      if (pointStates[point] === AT_ZERO) positions.set(offset, point * 3);
      else if (filled < others.length) {
        for (let k = 0; k < 3; k++) others[filled++] = positions[point * 3 + k];
      }
    }
    // In degrees, zero is what a receiver gives before it has a fix.
    const seenFromZero = mapAxes((axis) => -offset[axis]);
    return areMissingReturns(zeros, others, seenFromZero, this.table.isList) ? zeros : 0;
  }

  async finish({ signal }: Job): Promise<{ scene: PointScene; missing: number }> {
    const { kept: count, origin = vector(), colours } = this;
    if (count === 0) {
      throw new FileError(
        this.rowsRead ? 'none of its points has usable numbers' : 'it holds no points',
      );
    }
    let scene: PointScene = {
      kind: 'points',
      count,
      origin,
      axes: 'RFU',
      up: upOf('RFU'),
      positions: this.positions.subarray(0, count * 3),
      colours: colours?.white.isBlank ? undefined : colours?.bytes.subarray(0, count * 3),
      intensities: this.intensities?.subarray(0, count),
    };
    let missing = 0;
    if (this.zeros > 0) {
      const pointStates = new Uint8Array(count);
      let point = 0;
      for (const state of this.states) if (state !== UNUSABLE) pointStates[point++] = state;
      missing = this.settleZeros(origin, pointStates);
      const isReturn = (each: number): boolean => pointStates[each] === USABLE;
      if (missing) scene = await keepPointsInPlace(scene, isReturn, { signal });
    }
    const hasContrast = scene.intensities?.some((value, _, all) => value !== all[0]);
    return { scene: hasContrast ? scene : { ...scene, intensities: undefined }, missing };
  }
}

/** Outside `readCloud`, so that it does not keep the builder's arrays alive. */
const placer =
  (layout: Layout, keepsZeros: boolean): Survey['place'] =>
  (rows, at) => {
    const state = placeRow(rows, at, layout);
    return state === USABLE || (state === AT_ZERO && keepsZeros);
  };

/** The scene has Z up. `usableRows` has a 1 for each row that is in it. */
export async function readCloud(file: InputFile, table: PointTable, job: Job) {
  const { mostRows, geography } = table;
  if (mostRows > LIMITS.points) {
    throw new FileError(
      `it has ${grouped(mostRows)} points, past the limit of ${grouped(LIMITS.points)}`,
    );
  }
  const layout = geography && layOut(geography);
  const gather = async (white?: number): Promise<CloudBuilder> => {
    const builder = new CloudBuilder(table, layout, white);
    await table.read(file, drawnColumns(table.roles), builder.add.bind(builder), job);
    return builder;
  };
  let cloud = await gather();
  if (cloud.colours?.isMisjudged) cloud = await gather(cloud.colours.white.typical);

  const { scene, missing } = await cloud.finish(job);
  const skipped = cloud.rowsRead - scene.count;
  const notes = notesOf(
    skipped > missing &&
      `skipped ${counted(skipped - missing, 'point')} with NaN, infinite or empty coordinates`,
    missing > 0 && `skipped ${counted(missing, 'missing return')}, stored as 0,0,0`,
    geography && layoutNote(geography),
  );
  const usableRows = cloud.states;
  for (let row = 0; row < cloud.rowsRead; row++) {
    if (usableRows[row] === AT_ZERO) usableRows[row] = Number(missing === 0);
  }
  const survey = { table, place: placer(layout, !missing), colourType: cloud.colours?.usualType };
  return { contents: { scene, notes, skipped, survey, anchor: geography?.middle }, usableRows };
}
