// Gaussian splats as trainers write them: scales as logarithms, opacity as a logit.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { recentre } from '../../scene/positions.ts';
import {
  coefficientFor,
  coefficientsOf,
  degreeWithRest,
  firstSplats,
  sigmoid,
  type SplatScene,
} from '../../scene/splats.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { FLAT_NOTE, FLOAT32_MAX, reserveSplats, splatContents } from '../splat-contents.ts';
import { readBody, type Rows, type RowSink } from './body.ts';
import { antialiasVarianceIn, isFlatModel, upIn } from './comments.ts';
import { columnOf, requiredColumn, type Element, type Header } from './header.ts';

/** Where each value is in a row. -1 is a column that the file lacks. */
interface Columns {
  readonly width: number;
  readonly degree: number;
  readonly position: readonly number[];
  readonly scale: readonly number[];
  /** As x, y, z, w. */
  readonly rotation: readonly number[];
  readonly opacity: number;
  /** Set for `opacity_linear`, which is no logit, and may pass 1. */
  readonly isOpacityLinear: boolean;
  /** In the scene's order: RGB for each coefficient. */
  readonly harmonics: Int32Array;
  /** Set if the first three of those are plain colours: the value that stands for white. */
  readonly white?: number;
  readonly mipFilter: number;
}

export const hasSplatProperties = ({ properties }: Element): boolean =>
  properties.some(({ name }) => /^(f_dc_0|scale_0|rot_0)$/.test(name));

const SPLAT_PROPERTY =
  /^((f_dc|f_rest|f_t|scale|rot|motion|omega)_\d+|opacity(_linear)?|filter_3D|trbf_\w+)$/;
const SHAPE_NAMES = ['scale_0', 'scale_1', 'rot_0', 'rot_1', 'rot_2', 'rot_3'];
const RGB_NAMES = ['red', 'green', 'blue'];
const WHITES: Partial<Record<string, number>> = { float: 1, double: 1, ushort: 65535 };

/**
 * CloudCompare saves each property that it does not know with `scalar_` before its name. If that
 * leaves out some that splats need, the element stays as it is: a cloud of points.
 */
export function withTrainersNames(element: Element): Element {
  const properties = element.properties.map((property) => {
    const name = property.name.replace(/^scalar_/, '');
    const isRenamed = SPLAT_PROPERTY.test(name) && columnOf(element, name) < 0;
    return isRenamed ? { ...property, name } : property;
  });
  const renamed = { ...element, properties };
  const has = (name: string): boolean => columnOf(renamed, name) >= 0;
  const isWhole =
    SHAPE_NAMES.every(has) &&
    ['opacity', 'opacity_linear'].some(has) &&
    ['f_dc_0', 'red'].some(has);
  return isWhole ? renamed : element;
}

export function degreeOf({ properties }: Element): number {
  const restCount = properties.filter(({ name }) => /^f_rest_\d+$/.test(name)).length;
  const degree = degreeWithRest(restCount / 3);
  if (degree !== undefined) return degree;
  throw new FileError(
    `it has ${restCount} f_rest properties, and harmonics need 0, 9, 24, 45 or 72`,
  );
}

/**
 * The property for each of a splat's harmonic values, in the scene's order. The file has all of
 * red's higher coefficients, then green's, then blue's.
 */
export function harmonicNames(degree: number): string[] {
  const rest = coefficientsOf(degree) - 1;
  return Array.from({ length: 3 + 3 * rest }, (_, i) =>
    i < 3 ? `f_dc_${i}` : `f_rest_${(i % 3) * rest + Math.floor(i / 3) - 1}`,
  );
}

function findColumns(vertex: Element): Columns {
  const optional = (name: string): number => columnOf(vertex, name);
  const required = (name: string): number => requiredColumn(vertex, name, 'splats');
  const degree = degreeOf(vertex);
  const names = harmonicNames(degree);
  const isPlain = optional('f_dc_0') < 0 && optional('red') >= 0;
  if (isPlain) names.splice(0, 3, ...RGB_NAMES);
  const harmonics = Int32Array.from(names, required);
  const isOpacityLinear = optional('opacity_linear') >= 0;
  return {
    width: vertex.properties.length,
    degree,
    position: ['x', 'y', 'z'].map(required),
    scale: [required('scale_0'), required('scale_1'), optional('scale_2')],
    rotation: ['rot_1', 'rot_2', 'rot_3', 'rot_0'].map(required),
    opacity: required(isOpacityLinear ? 'opacity_linear' : 'opacity'),
    isOpacityLinear,
    harmonics,
    white: isPlain ? (WHITES[vertex.properties[harmonics[0]].type.name] ?? 255) : undefined,
    mipFilter: optional('filter_3D'),
  };
}

/** Decodes rows into the scene's arrays, leaving out the splats that cannot be drawn. */
class SplatSink implements RowSink {
  kept = 0;
  readonly usableRows: Uint8Array;
  private rowsBefore = 0;

  constructor(
    private readonly columns: Columns,
    private readonly scene: SplatScene,
    private readonly positions: Float32Array | Float64Array,
  ) {
    this.usableRows = new Uint8Array(scene.count);
  }

  rows(rows: Rows, count: number): void {
    for (let row = 0; row < count; row++) {
      if (!this.decode(rows, row * this.columns.width, this.kept)) continue;
      this.usableRows[this.rowsBefore + row] = 1;
      this.kept++;
    }
    this.rowsBefore += count;
  }

  private decode(rows: Rows, at: number, splat: number): boolean {
    const { columns, positions } = this;
    const { scales, rotations, opacities, harmonics } = this.scene;
    // Any NaN or infinity ends up in this sum.
    let magnitude = 0;

    const stored = rows[at + columns.opacity];
    let opacity = columns.isOpacityLinear ? Math.max(stored, 0) : sigmoid(stored);
    for (let axis = 0; axis < 3; axis++) {
      const position = rows[at + columns.position[axis]];
      let scale = columns.scale[axis] < 0 ? 0 : Math.exp(rows[at + columns.scale[axis]]);
      if (columns.mipFilter >= 0) {
        const filtered = Math.hypot(scale, rows[at + columns.mipFilter]);
        if (filtered > 0) opacity *= scale / filtered;
        scale = filtered;
      }
      positions[splat * 3 + axis] = position;
      scales[splat * 3 + axis] = scale;
      magnitude += Math.abs(position) + scale;
    }
    opacities[splat] = opacity;

    let squared = 0;
    for (let k = 0; k < 4; k++) squared += rows[at + columns.rotation[k]] ** 2;
    const inverse = 1 / Math.sqrt(squared);
    for (let k = 0; k < 4; k++) rotations[splat * 4 + k] = rows[at + columns.rotation[k]] * inverse;

    const values = columns.harmonics.length;
    for (let k = 0; k < values; k++) {
      let value = rows[at + columns.harmonics[k]];
      if (k < 3 && columns.white) value = coefficientFor(value / columns.white);
      harmonics[splat * values + k] = value;
      magnitude += Math.abs(value);
    }
    return magnitude + opacity < FLOAT32_MAX && squared > 0 && squared < Infinity;
  }
}

export async function readSplats(
  file: InputFile,
  header: Header,
  vertex: Element,
  job: Job,
): Promise<Contents> {
  const columns = findColumns(vertex);
  const all = reserveSplats(vertex.count, columns.degree);
  // Geo-referenced coordinates do not fit a float until an origin has been taken from them.
  const fitsFloats =
    header.encoding !== 'ascii' &&
    columns.position.every((i) => vertex.properties[i].type.name === 'float');
  const wide = fitsFloats ? undefined : new Float64Array(vertex.count * 3);
  const sink = new SplatSink(columns, all, wide ?? all.positions);
  await readBody(file, header, new Map([[vertex, sink]]), job);

  const scene = {
    ...firstSplats(all, sink.kept),
    origin: wide ? recentre(wide.subarray(0, sink.kept * 3), all.positions) : all.origin,
    up: upIn(header.comments) ?? all.up,
    antialiasVariance: antialiasVarianceIn(header.comments, columns.mipFilter >= 0),
  };
  const isFlat = columns.scale[2] < 0 || isFlatModel(header.comments);
  return {
    ...splatContents(scene, vertex.count - sink.kept, isFlat && FLAT_NOTE),
    ply: { header, usableRows: sink.usableRows },
  };
}
