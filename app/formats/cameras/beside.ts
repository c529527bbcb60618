// The cameras that a trainer leaves beside its scan.
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { vec3 } from 'gl-matrix';
import { project, type PerspectiveCamera, type Pose } from '../../core/camera.ts';
import { degrees, radians, vector, type Vec3 } from '../../core/geometry.ts';
import { leastDirection } from '../../scene/first-view/patches.ts';
import type { Placed } from '../../scene/placed.ts';
import { mapAxes, quantile, samplePoints } from '../../scene/positions.ts';
import type { NamedCamera } from './camera.ts';

/** Of a scan. A camera that sees less was made for another one, or the scan has since been moved. */
const LEAST_SEEN = 0.005;

/** In the scan's folder, or as INRIA's trainer has it: above point_cloud/iteration_N. */
export async function camerasBeside(scan: string): Promise<string | undefined> {
  const folder = (await stat(scan)).isDirectory() ? scan : dirname(scan);
  const isIteration = /^iteration_\d+$/i.test(basename(resolve(folder)));
  for (const each of isIteration ? [folder, join(folder, '..', '..')] : [folder]) {
    const names = await readdir(each).catch(() => []);
    const name = names.find((entry) => entry.toLowerCase() === 'cameras.json');
    if (name) return join(each, name);
  }
  return undefined;
}

/** The camera as a pose whose target is among what it sees, unless that is next to nothing. */
export function poseIn({ positions, origin }: Placed, camera: PerspectiveCamera): Pose | undefined {
  const { eye, forward, down, slopes } = camera;
  const sample = samplePoints(positions);
  const depths = sample
    .map((offset) =>
      project(
        camera,
        { width: 1, height: 1 },
        mapAxes((k) => origin[k] + offset[k]),
      ),
    )
    .filter(([x, y, depth]) => depth > 0 && Math.min(x, y, 1 - x, 1 - y) > 0)
    .map(([, , depth]) => depth);
  if (depths.length <= LEAST_SEEN * sample.length) return undefined;
  return {
    eye,
    target: vec3.scaleAndAdd(vector(), eye, forward, quantile(depths, 0.3)) as Vec3,
    up: vec3.negate(vector(), down) as Vec3,
    fov: degrees(2 * Math.atan((slopes.bottom - slopes.top) / 2)),
  };
}

/** People pitch a camera freely but hold it level, so up is across every camera's right. */
export function upOfCameras(cameras: readonly NamedCamera[], assumed: Vec3): Vec3 | undefined {
  const meanOf = (value: (camera: PerspectiveCamera) => number): number =>
    cameras.reduce((sum, { camera }) => sum + value(camera), 0) / cameras.length;
  const held = mapAxes((k) => -meanOf(({ down }) => down[k]));
  const roll = meanOf(({ right }) => Math.abs(vec3.dot(right, assumed)));
  const isLevel = roll < Math.sin(radians(4)) && vec3.dot(held, assumed) > -0.1;
  if (isLevel || vec3.length(held) < 0.5) return undefined;

  // Where all face one way, the rights leave the pitch open, and the way they were held settles it.
  vec3.normalize(held, held);
  const matrix = Array.from({ length: 9 }, (_, i) => {
    const [row, column] = [i % 3, Math.floor(i / 3)];
    const pull = Number(row === column) - held[row] * held[column];
    return meanOf(({ right }) => right[row] * right[column]) + pull / 100;
  });
  const up = leastDirection(matrix);
  return vec3.scale(up, up, Math.sign(vec3.dot(up, held))) as Vec3;
}
