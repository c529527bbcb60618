// The two JSON camera files. Both hold camera-to-world matrices, whose columns are the camera's
// axes; they differ in which way those axes point.
import { dirname, extname, join } from 'node:path';
import { z } from 'zod';
import { FileError } from '../../core/errors.ts';
import type { Size, Vec3 } from '../../core/geometry.ts';
import { quoted } from '../../core/text.ts';
import { mapAxes } from '../../scene/positions.ts';
import { conform } from '../text.ts';
import { namedCamera, panoramaLens, type Intrinsics, type NamedCamera } from './camera.ts';

const column = (rows: readonly number[][], index: number, sign = 1): Vec3 =>
  mapAxes((row) => sign * rows[row][index] + 0);

const triple = z.tuple([z.number(), z.number(), z.number()]);
const optional = z.number().optional();

const InriaCameras = z.array(
  z.object({
    img_name: z.string().optional(),
    width: z.number(),
    height: z.number(),
    position: triple,
    rotation: z.array(triple).length(3),
    fx: z.number(),
    fy: z.number(),
    cx: optional,
    cy: optional,
  }),
);

/** cameras.json, beside a trained model: right, down, forward. */
export const inriaCameras = (json: unknown): NamedCamera[] =>
  conform(InriaCameras, json).map((each, index) => {
    const { width, height, cx = width / 2, cy = height / 2 } = each;
    const [right, down, forward] = [0, 1, 2].map((axis) => column(each.rotation, axis));
    const pose = { eye: each.position, right, down, forward };
    return namedCamera(each.img_name ?? String(index), pose, { ...each, cx, cy });
  });

const DISTORTIONS = ['k1', 'k2', 'k3', 'k4', 'p1', 'p2'];

/** These may be given for all frames, for each, or both. */
const Lens = z.looseObject({
  w: optional,
  h: optional,
  fl_x: optional,
  fl_y: optional,
  cx: optional,
  cy: optional,
  camera_angle_x: optional,
  camera_angle_y: optional,
  camera_model: z.string().optional(),
});
type Lens = z.output<typeof Lens>;

const Transforms = Lens.extend({
  frames: z.array(
    Lens.extend({
      file_path: z.string().optional(),
      transform_matrix: z.array(z.array(z.number()).length(4)).min(3),
    }),
  ),
});

function intrinsicsOf(lens: Lens, { width, height }: Size): Intrinsics {
  if (lens.camera_model === 'EQUIRECTANGULAR') return panoramaLens({ width, height });
  const focalFor = (side: number, angle?: number) => angle && side / 2 / Math.tan(angle / 2);
  const fx = lens.fl_x ?? focalFor(width, lens.camera_angle_x);
  const fy = lens.fl_y ?? focalFor(height, lens.camera_angle_y);
  return {
    width,
    height,
    fx: fx ?? fy ?? NaN,
    fy: fy ?? fx ?? NaN,
    cx: lens.cx ?? width / 2,
    cy: lens.cy ?? height / 2,
    isDistorted: DISTORTIONS.some((name) => lens[name]) || /FISHEYE/.test(lens.camera_model ?? ''),
  };
}

/** The original NeRF scenes give no size, and name their pictures without the .png. */
async function photographSize(folder: string, name: string): Promise<Size> {
  const { readImage } = await import('../image.ts');
  return readImage(join(folder, extname(name) ? name : `${name}.png`)).catch(() => {
    throw new FileError(`it gives no "w" and "h", and the picture ${quoted(name)} cannot be read`);
  });
}

/** transforms.json, of NeRF, Instant NGP and nerfstudio: right, up, back. */
export async function nerfCameras(json: unknown, path: string): Promise<NamedCamera[]> {
  const { frames, ...shared } = conform(Transforms, json);
  const cameras = [];
  let measured: Size | undefined;
  for (const [index, frame] of frames.entries()) {
    const lens = { ...shared, ...frame };
    const name = frame.file_path?.replaceAll('\\', '/').replace(/^\.\//, '') ?? String(index);
    const size =
      lens.w === undefined || lens.h === undefined
        ? (measured ??= await photographSize(dirname(path), name))
        : { width: lens.w, height: lens.h };
    const matrix = frame.transform_matrix;
    const pose = {
      eye: column(matrix, 3),
      right: column(matrix, 0),
      down: column(matrix, 1, -1),
      forward: column(matrix, 2, -1),
    };
    cameras.push(namedCamera(name, pose, intrinsicsOf(lens, size)));
  }
  return cameras;
}
