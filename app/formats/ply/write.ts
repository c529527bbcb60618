// Writes splats as trainers do, and point clouds, as binary PLY.
import { clamp } from '../../core/geometry.ts';
import { coefficientsOf, hasSolidCores, type SplatScene } from '../../scene/splats.ts';
import { WXYZ } from '../quantised.ts';
import { notesOf } from '../splat-contents.ts';
import { needsDoubles, writeRecords, type Destination, type Writer } from '../writer.ts';
import { commentsFor } from './comments.ts';
import { harmonicNames } from './splats.ts';

export const propertyLines = (type: string, names: readonly string[]): string[] =>
  names.map((name) => `property ${type} ${name}`);

export function headerBytes(
  comments: readonly string[],
  elementLines: readonly string[],
  encoding = 'binary_little_endian',
): Uint8Array {
  const commentLines = comments.map((comment) => `comment ${comment}`);
  const lines = ['ply', `format ${encoding} 1.0`, ...commentLines, ...elementLines, 'end_header\n'];
  return Buffer.from(lines.join('\n'));
}

export const restNames = (degree: number): string[] =>
  Array.from({ length: 3 * (coefficientsOf(degree) - 1) }, (_, i) => `f_rest_${i}`);

/** For each `f_rest` property in turn, its place among a splat's harmonic values. */
export function restPlaces(degree: number): Int32Array {
  const names = harmonicNames(degree);
  return Int32Array.from(restNames(degree), (name) => names.indexOf(name));
}

/** Other programs stumble on infinities. These logarithms and logits mean the same to a float. */
const LEAST_LOG_SCALE = -30;
const MOST_LOGIT = 30;

export const logOfScale = (scale: number): number => Math.max(Math.log(scale), LEAST_LOG_SCALE);

const logitOf = (opacity: number): number =>
  clamp(Math.log(opacity / Math.max(1 - opacity, 0)), -MOST_LOGIT, MOST_LOGIT);

/** The first three properties of every row: floats, or doubles for a geo-referenced scene. */
function positionColumns(scene: SplatScene) {
  const { positions, origin } = scene;
  const isWide = needsDoubles(scene);
  return {
    lines: propertyLines(isWide ? 'double' : 'float', ['x', 'y', 'z']),
    bytes: isWide ? 24 : 12,
    set(view: DataView, at: number, index: number): void {
      for (let k = 0; k < 3; k++) {
        const value = origin[k] + positions[index * 3 + k];
        if (isWide) view.setFloat64(at + 8 * k, value, true);
        else view.setFloat32(at + 4 * k, value, true);
      }
    },
  };
}

/** `padding` is how many floats of zero follow each position, as normals. */
async function writeSplats(scene: SplatScene, to: Destination, degree: number, padding: 0 | 3) {
  const { count, scales, rotations, opacities, harmonics } = scene;
  const position = positionColumns(scene);
  const isLinear = hasSolidCores(scene);
  const names = [
    ...['nx', 'ny', 'nz'].slice(0, padding),
    ...harmonicNames(0),
    ...restNames(degree),
    isLinear ? 'opacity_linear' : 'opacity',
    ...'scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3'.split(' '),
  ];
  const lines = [`element vertex ${count}`, ...position.lines, ...propertyLines('float', names)];
  await to.write(headerBytes(commentsFor(scene, to.comments), lines));

  const places = Int32Array.of(0, 1, 2, ...restPlaces(degree));
  const values = 3 * coefficientsOf(scene.shDegree);
  const stride = position.bytes + 4 * names.length;
  await writeRecords(to, count, stride, (buffer, first, end) => {
    const [view, floats] = [new DataView(buffer), new Float32Array(buffer)];
    for (let splat = first, at = 0; splat < end; splat++) {
      position.set(view, 4 * at, splat);
      at += position.bytes / 4 + padding;
      for (let k = 0; k < places.length; k++) {
        floats[at++] = places[k] < values ? harmonics[splat * values + places[k]] : 0;
      }
      floats[at++] = isLinear ? opacities[splat] : logitOf(opacities[splat]);
      for (let k = 0; k < 3; k++) floats[at++] = logOfScale(scales[splat * 3 + k]);
      for (let k = 0; k < 4; k++) floats[at++] = rotations[splat * 4 + WXYZ[k]];
    }
  });
  return notesOf(
    isLinear &&
      'kept opacities above 1 as "opacity_linear"; --for blender suits programs that need "opacity"',
  );
}

export const writeSplatPly: Writer = (scene, to) => writeSplats(scene, to, scene.shDegree, 0);

/** The 62 properties of INRIA's trainer, in its order, which every importer accepts. */
export const writeClassicPly: Writer = (scene, to) => writeSplats(scene, to, 3, 3);
