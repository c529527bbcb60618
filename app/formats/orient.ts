// Gives a scan what its file leaves out: which way is up, and where its first photograph was taken.
import { vec3 } from 'gl-matrix';
import { Failure } from '../core/errors.ts';
import type { Vec3 } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { upOf } from '../scene/axes.ts';
import { surfelsOf, type Scan } from '../scene/first-view/surfels.ts';
import { findUp } from '../scene/first-view/up.ts';
import { camerasBeside, poseIn, upOfCameras } from './cameras/beside.ts';
import type { Contents } from './format.ts';
import { upIn } from './ply/comments.ts';
import { MAP_DISTANCE } from './points/missing-returns.ts';

type Read = Contents & { readonly format: string };

/** Formats in which the axes are a habit, and not a promise. */
const UNORIENTED = ['splat', 'ksplat', 'sog', 'sog-lod', 'npz'];
const ASSUMPTION = /^it does not name its axes/;

function namesItsUp(scan: Scan, { format, notes, ply, anchor }: Read): boolean {
  if (notes.some((note) => ASSUMPTION.test(note))) return false;
  if (anchor || !vec3.equals(scan.up, upOf(scan.axes))) return true;
  if (format === 'xyz') return vec3.length(scan.origin) > MAP_DISTANCE;
  if (!format.endsWith('ply')) return !UNORIENTED.includes(format);
  // A cloud that has no note has the look of lidar.
  return !('scales' in scan) || upIn(ply?.header.comments ?? []) !== undefined;
}

const listed = (way: Vec3): string => way.map((each) => Number(each.toFixed(3)) + 0).join(', ');

async function camerasOf(scan: Scan, path: string, job: Job) {
  const file = await camerasBeside(path);
  if (!file) return { notes: [] };
  try {
    const { cameras } = await (await import('./cameras/read.ts')).readCameras(file, job);
    const firstCamera = poseIn(scan, cameras[0].camera);
    if (firstCamera) return { firstCamera, up: upOfCameras(cameras, scan.up), notes: [] };
    return { notes: [`the first camera of ${file} does not face it, and is not used`] };
  } catch (error) {
    if (!(error instanceof Failure) || job.signal?.aborted) throw error;
    return { notes: [`the cameras beside it are not used: ${error.message}`] };
  }
}

export async function oriented<Found extends Read>(found: Found, path: string, job: Job) {
  const { scene, format } = found;
  if (!('count' in scene)) return found;
  const { firstCamera, up: held, notes } = await camerasOf(scene, path, job);
  const isNamed = namesItsUp(scene, found);
  let byGround = isNamed ? undefined : findUp(surfelsOf(scene), held ?? scene.up);
  // A text cloud comes from an instrument that was levelled, so a tilt is the land's own.
  if (format === 'xyz' && byGround && vec3.dot(byGround, scene.up) > Math.SQRT1_2)
    byGround = undefined;
  const foundUp = isNamed ? undefined : (byGround ?? held);
  if (!foundUp && !firstCamera) return { ...found, notes: [...found.notes, ...notes] };
  const evidence = byGround ? 'its ground' : 'its cameras';
  return {
    ...found,
    scene: { ...scene, foundUp, firstCamera },
    notes: [
      ...found.notes.filter((note) => !foundUp || !ASSUMPTION.test(note)),
      ...notes,
      ...(foundUp ? [`it does not name its up; by ${evidence}, that is ${listed(foundUp)}`] : []),
    ],
  };
}
