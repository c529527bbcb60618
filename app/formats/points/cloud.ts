// Gathers rows of numbers, from any format, into a point cloud.
import { FileError } from '../../core/errors.ts';
import { vector, type Vec3 } from '../../core/geometry.ts';
import { LIMITS } from '../../core/limits.ts';
import { counted, grouped } from '../../core/text.ts';
import { upOf, type Axes } from '../../scene/axes.ts';
import type { PointScene } from '../../scene/points.ts';
import { mapAxes, originAmong, sampleIndex } from '../../scene/positions.ts';
import { toByte } from '../quantised.ts';
import { FLOAT32_MAX, notesOf } from '../splat-contents.ts';

/** Where each value is in a row. */
export interface PointColumns {
  readonly width: number;
  readonly position: readonly number[];
  readonly colour?: readonly number[];
  readonly intensity?: number;
}

/** Finds columns by the names that scanners and editors give them. A missing position is -1. */
export function columnsNamed(names: readonly string[]): PointColumns {
  const find = (pattern: string): number =>
    names.findIndex((name) => new RegExp(`^(${pattern})$`, 'i').test(name));
  const colour = ['red', 'green', 'blue'].map((name) =>
    find(`(diffuse_|scalar_)?${name}|${name[0]}f?`),
  );
  const intensity = find('(scalar_)?(intensity|reflectance)|i');
  return {
    width: names.length,
    position: ['x|east(ing)?', 'y|north(ing)?', 'z|elev(ation)?|height|alt(itude)?'].map(find),
    colour: colour.includes(-1) ? undefined : colour,
    intensity: intensity < 0 ? undefined : intensity,
  };
}

const ORIGIN_SAMPLE = 512;

export class CloudBuilder {
  readonly usableRows: Uint8Array;
  private readonly positions: Float32Array;
  private readonly colours?: Uint8Array;
  private readonly intensities?: Float32Array;
  private origin?: Vec3;
  private rowsBefore = 0;
  private kept = 0;
  private hasColour = false;
  private hasContrast = false;

  /**
   * Files do not say whether white is 1, 255 or 65535, and many break their format's rule.
   * `white` is the least that it may be; a brighter value moves it up.
   */
  constructor(
    mostRows: number,
    private readonly columns: PointColumns,
    private white: number,
  ) {
    if (mostRows > LIMITS.points) {
      throw new FileError(
        `it has ${grouped(mostRows)} points, past the limit of ${grouped(LIMITS.points)}`,
      );
    }
    this.usableRows = new Uint8Array(mostRows);
    this.positions = new Float32Array(mostRows * 3);
    if (columns.colour) this.colours = new Uint8Array(mostRows * 3);
    if (columns.intensity !== undefined) this.intensities = new Float32Array(mostRows);
  }

  rows(rows: ArrayLike<number>, count: number): void {
    const { width, position } = this.columns;
    const origin = (this.origin ??= this.findOrigin(rows, count)) ?? vector();
    for (let row = 0; row < count; row++) {
      let magnitude = 0;
      for (let axis = 0; axis < 3; axis++) {
        const offset = rows[row * width + position[axis]] - origin[axis];
        this.positions[this.kept * 3 + axis] = offset;
        magnitude += Math.abs(offset);
      }
      if (!this.origin || !(magnitude < FLOAT32_MAX)) continue;
      this.addLooks(rows, row * width);
      this.usableRows[this.rowsBefore + row] = 1;
      this.kept++;
    }
    this.rowsBefore += count;
  }

  /** From the first rows, so that the cloud never has to be held in doubles. */
  private findOrigin(rows: ArrayLike<number>, count: number): Vec3 | undefined {
    const { width, position } = this.columns;
    const usable = Array.from({ length: count }, (_, row) => row * width).filter((at) =>
      position.every((column) => Math.abs(rows[at + column]) < FLOAT32_MAX),
    );
    const sample = Array.from({ length: Math.min(usable.length, ORIGIN_SAMPLE) }, (_, i) => {
      const at = usable[sampleIndex(i, ORIGIN_SAMPLE, usable.length)];
      return mapAxes((axis) => rows[at + position[axis]]);
    });
    return sample.length > 0 ? originAmong(sample) : undefined;
  }

  private addLooks(rows: ArrayLike<number>, at: number): void {
    const { colours, intensities, columns, kept } = this;
    if (intensities && columns.intensity !== undefined) {
      const intensity = rows[at + columns.intensity];
      intensities[kept] = Math.abs(intensity) < FLOAT32_MAX ? intensity : 0;
      this.hasContrast ||= intensities[kept] !== intensities[0];
    }
    if (!colours || !columns.colour) return;
    for (let k = 0; k < 3; k++) {
      const value = rows[at + columns.colour[k]];
      // Colours from 0 to 1 may overshoot a little.
      if (value >= this.white + 1 && this.white < 65535) this.raiseWhite(colours, value, k);
      colours[kept * 3 + k] = toByte((value * 255) / this.white);
      this.hasColour ||= value > 0;
    }
  }

  private raiseWhite(colours: Uint8Array, value: number, channel: number): void {
    const white = value < 256 ? 255 : 65535;
    for (let at = 0; at < this.kept * 3 + channel; at++) {
      colours[at] = toByte((colours[at] * this.white) / white);
    }
    this.white = white;
  }

  finish(axes: Axes): { scene: PointScene; notes: string[]; skipped: number } {
    const { kept: count, origin } = this;
    const skipped = this.rowsBefore - count;
    if (count === 0 || !origin) {
      throw new FileError(skipped ? 'none of its points has usable numbers' : 'it holds no points');
    }
    // Scanners fill the fields that they do not measure with zeros.
    const scene: PointScene = {
      kind: 'points',
      count,
      origin,
      axes,
      up: upOf(axes),
      positions: this.positions.subarray(0, count * 3),
      colours: this.hasColour ? this.colours?.subarray(0, count * 3) : undefined,
      intensities: this.hasContrast ? this.intensities?.subarray(0, count) : undefined,
    };
    const note = `skipped ${counted(skipped, 'point')} with NaN or infinite coordinates`;
    return { scene, notes: notesOf(skipped > 0 && note), skipped };
  }
}
