// Gaussian splats as trainers write them: scales as logarithms, opacity as a logit.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { counted, grouped } from '../../core/text.ts';
import { recentre } from '../../scene/positions.ts';
import {
  allocateSplats,
  ANTIALIASED_VARIANCE,
  coefficientsOf,
  firstSplats,
  type SplatScene,
} from '../../scene/splats.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { readBody, type Rows, type RowSink } from './body.ts';
import type { Element, Header } from './header.ts';

const FLOAT32_MAX = 3.4e38;

/** Where each value is in a row. -1 is a column that the file lacks. */
interface Columns {
  readonly width: number;
  readonly degree: number;
  readonly position: readonly number[];
  readonly scale: readonly number[];
  /** As x, y, z, w. */
  readonly rotation: readonly number[];
  readonly opacity: number;
  /** In the scene's order: RGB for each coefficient. */
  readonly harmonics: Int32Array;
  readonly mipFilter: number;
}

export const hasSplatProperties = ({ properties }: Element): boolean =>
  properties.some(({ name }) => /^(f_dc_0|scale_0|rot_0)$/.test(name));

function findColumns({ properties }: Element): Columns {
  const optional = (name: string): number =>
    properties.findIndex((each) => each.name === name && !each.lengthType);
  const required = (name: string): number => {
    if (optional(name) < 0) throw new FileError(`its splats have no "${name}" property`);
    return optional(name);
  };

  const restCount = properties.filter(({ name }) => /^f_rest_\d+$/.test(name)).length;
  const degree = [0, 1, 2, 3, 4].find((each) => 3 * (coefficientsOf(each) - 1) === restCount);
  if (degree === undefined) {
    throw new FileError(
      `it has ${restCount} f_rest properties, and harmonics need 0, 9, 24, 45 or 72`,
    );
  }
  // The file has all of red's higher coefficients, then green's, then blue's.
  const harmonics = Int32Array.from({ length: 3 + restCount }, (_, i) =>
    required(i < 3 ? `f_dc_${i}` : `f_rest_${(i % 3) * (restCount / 3) + Math.floor(i / 3) - 1}`),
  );
  return {
    width: properties.length,
    degree,
    position: ['x', 'y', 'z'].map(required),
    scale: [required('scale_0'), required('scale_1'), optional('scale_2')],
    rotation: ['rot_1', 'rot_2', 'rot_3', 'rot_0'].map(required),
    opacity: required('opacity'),
    harmonics,
    mipFilter: optional('filter_3D'),
  };
}

/** Trainers and exporters have no common way to say that a scene was trained anti-aliased. */
function antialiasVariance(comments: readonly string[], columns: Columns): number | undefined {
  const text = comments.join('\n');
  const flag =
    /^(postshot\.anti_aliasing\s*=\s*1|antialiased\s+1|SplatRenderMode:\s*mip|mip\s*=\s*true)$/im;
  if (!flag.test(text) && columns.mipFilter < 0) return undefined;
  const named = Number(/^kernel_size\s*=\s*(\S+)$/im.exec(text)?.[1]);
  return named > 0 && named < Infinity ? named : ANTIALIASED_VARIANCE;
}

/** Decodes rows into the scene's arrays, leaving out the splats that cannot be drawn. */
class SplatSink implements RowSink {
  kept = 0;

  constructor(
    private readonly columns: Columns,
    private readonly scene: SplatScene,
    private readonly positions: Float32Array | Float64Array,
  ) {}

  rows(rows: Rows, count: number): void {
    for (let row = 0; row < count; row++) {
      if (this.decode(rows, row * this.columns.width, this.kept)) this.kept++;
    }
  }

  private decode(rows: Rows, at: number, splat: number): boolean {
    const { columns, positions } = this;
    const { scales, rotations, opacities, harmonics } = this.scene;
    // Any NaN or infinity ends up in this sum.
    let magnitude = 0;

    let opacity = 1 / (1 + Math.exp(-rows[at + columns.opacity]));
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
      const value = rows[at + columns.harmonics[k]];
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
  if (vertex.count > LIMITS.splats) {
    throw new FileError(
      `it has ${grouped(vertex.count)} splats, past the limit of ${grouped(LIMITS.splats)}`,
    );
  }
  const columns = findColumns(vertex);
  const all = allocateSplats(vertex.count, columns.degree);
  // Geo-referenced coordinates do not fit a float until an origin has been taken from them.
  const fitsFloats =
    header.encoding !== 'ascii' &&
    columns.position.every((i) => vertex.properties[i].type.name === 'float');
  const wide = fitsFloats ? undefined : new Float64Array(vertex.count * 3);
  const sink = new SplatSink(columns, all, wide ?? all.positions);
  await readBody(file, header, new Map([[vertex, sink]]), job);

  const skipped = vertex.count - sink.kept;
  if (sink.kept === 0)
    throw new FileError(skipped ? 'none of its splats has usable numbers' : 'it holds no splats');
  const scene = {
    ...firstSplats(all, sink.kept),
    origin: wide ? recentre(wide.subarray(0, sink.kept * 3), all.positions) : all.origin,
    antialiasVariance: antialiasVariance(header.comments, columns),
  };

  const notes = [
    skipped > 0 &&
      `skipped ${counted(skipped, 'splat')} with NaN, infinite or zero-rotation values`,
    columns.scale[2] < 0 && '2D Gaussians are approximated by 3D ones of no thickness',
    columns.degree > 3 && 'harmonics of degree 4 are not drawn',
  ].filter((note) => note !== false);
  return { scene, notes, skipped };
}
