// Points to PLY. A scene has only floats and what is drawn, so the rows come from the file again.
import { vec3 } from 'gl-matrix';
import { FileError } from '../../core/errors.ts';
import { vector, type Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/text.ts';
import { upOf } from '../../scene/axes.ts';
import { BATCH, inBatches, partOf } from '../../scene/batches.ts';
import { keepsPoint } from '../../scene/cut.ts';
import type { PointScene } from '../../scene/points.ts';
import { boundsOf, mapAxes } from '../../scene/positions.ts';
import {
  changeOfAxes,
  followedBy,
  isIdentity,
  levellingAngles,
  transformDirection,
  transformOf,
  transformPoint,
} from '../../scene/transform.ts';
import type { Transform } from '../../core/geometry.ts';
import { withInputFile } from '../input-file.ts';
import { withUp } from '../ply/comments.ts';
import { scalarType, type Property } from '../ply/header.ts';
import { pointProperties, titleOf } from '../ply/point-columns.ts';
import { startPointPly } from '../ply/write-points.ts';
import { afterMoving } from '../points/georeference.ts';
import { MAP_DISTANCE } from '../points/missing-returns.ts';
import type { Survey, TakeRows } from '../points/table.ts';
import { FLOAT32_MAX } from '../splat-contents.ts';
import { needsDoubles, type Destination } from '../writer.ts';
import { asStoodBy, listed, type Edits } from './edits.ts';
import { droppedNotes } from './extras.ts';
import { keptNotes } from './kept.ts';
import type { Target } from './targets.ts';

/** A row for each of a scene's points, in order. It starts with x, y, z, and then any normal. */
export interface PointRows {
  readonly properties: readonly Property[];
  readonly notes: readonly string[];
  read(take: TakeRows, job: Job): Promise<void>;
}

export async function rowsInFile(path: string, survey: Survey, job: Job): Promise<PointRows> {
  const { table } = survey;
  const types = await withInputFile(path, (file) => table.types(file, job));
  const properties = pointProperties(survey, types);
  const wanted = properties.map(({ column }) => column);
  const width = wanted.length;
  const unfit = [...types.keys()].filter((column) => !wanted.includes(column));
  const titles = unfit.map((column) => quoted(titleOf(table.names, column)));
  return {
    properties,
    notes: [
      ...droppedNotes(titles).map((note) => `${note}: only columns of single numbers are kept`),
      ...droppedNotes(table.rest),
    ],
    read(take, reading) {
      const takePlaced: TakeRows = (rows, count) => {
        let kept = 0;
        for (let at = 0; at < count * width; at += width) {
          if (!survey.place(rows, at)) continue;
          if (kept * width < at) rows.copyWithin(kept * width, at, at + width);
          kept++;
        }
        return take(rows, kept);
      };
      return withInputFile(path, (file) => table.read(file, wanted, takePlaced, reading));
    },
  };
}

export function rowsInMemory(scene: PointScene): PointRows {
  const { count, origin, positions, colours, intensities } = scene;
  const typed = (type: string, ...names: string[]): Property[] =>
    names.map((name) => ({ name, type: scalarType(type) }));
  const properties = [
    ...typed('double', 'x', 'y', 'z'),
    ...(colours ? typed('uchar', 'red', 'green', 'blue') : []),
    ...(intensities ? typed('float', 'intensity') : []),
  ];
  const { min, max } = boundsOf(positions);
  const rounding = Math.max(...[...min, ...max].map(Math.abs)) * 2 ** -24;
  const rows = new Float64Array(Math.min(count, BATCH) * properties.length);
  return {
    properties,
    notes: [
      `coordinates are rounded by up to ${rounding.toPrecision(1)}${colours ? ', and colours to 8 bits' : ''}`,
    ],
    read: (take, job) =>
      inBatches(count, job, 'Writing', (first, end) => {
        for (let point = first, at = 0; point < end; point++) {
          for (let k = 0; k < 3; k++) rows[at++] = origin[k] + positions[point * 3 + k];
          for (let k = 0; colours && k < 3; k++) rows[at++] = colours[point * 3 + k];
          if (intensities) rows[at++] = intensities[point];
        }
        return take(rows, end - first);
      }),
  };
}

/** A plain PLY keeps the input's axes, and names its up. */
function placementOf(scene: PointScene, edits: Edits, target: Target, notes: string[]) {
  let { rotate } = edits;
  if (edits.for && !rotate && !vec3.equals(scene.up, upOf(scene.axes))) {
    rotate = levellingAngles(scene.up, scene.axes);
    notes.push(`stood the scene upright, as --rotate ${listed(rotate)} would`);
  }
  const change = changeOfAxes(scene.axes, edits.for ? target.axes : scene.axes);
  let transform = followedBy(transformOf({ ...edits, rotate }), change);
  // A rotation turns the scene, and not the axis that is up. It does replace a named tilt.
  const up = transformDirection(change, rotate ? upOf(scene.axes) : scene.up);

  const origin = transformPoint(transform, scene.origin);
  const isFar = vec3.length(origin) > MAP_DISTANCE || needsDoubles({ ...scene, origin });
  if (edits.for && isFar) {
    notes.push(`Blender works in floats, so the point ${listed(origin)} was moved to zero`);
    const translate = vec3.negate(vector(), origin) as Vec3;
    transform = followedBy(transform, transformOf({ translate }));
  }
  return { transform, up };
}

function move(rows: Float64Array, at: number, { turn, scale, shift }: Transform): void {
  const x = rows[at];
  const y = rows[at + 1];
  const z = rows[at + 2];
  for (let k = 0; k < 3; k++) {
    rows[at + k] = scale * (turn[k] * x + turn[3 + k] * y + turn[6 + k] * z) + shift[k];
  }
}

function requireReopenable(scene: PointScene, { scale, shift }: Transform): void {
  const { min, max } = boundsOf(scene.positions, scene.origin);
  const reach = vec3.length(mapAxes((k) => Math.max(-min[k], max[k]))) * scale + vec3.length(shift);
  if (!(reach < FLOAT32_MAX)) throw new FileError('its coordinates would be too large for a float');
}

/** `scene` chooses the rows, so that the cut is the one that is drawn. It is not changed. */
export async function writePoints(
  scene: PointScene,
  rows: PointRows,
  { edits, target }: { edits: Edits; target: Target },
  { write, job, comments }: Destination,
): Promise<string[]> {
  const keeps = keepsPoint(scene, edits);
  let count = 0;
  await inBatches(scene.count, partOf(job, 0, 8), 'Choosing', (first, end) => {
    for (let point = first; point < end; point++) count += Number(keeps(point));
  });
  const notes = [...keptNotes('point', scene.count, count), ...rows.notes];
  const { transform, up } = placementOf(asStoodBy(edits, scene), edits, target, notes);
  requireReopenable(scene, transform);

  const { properties } = rows;
  const isMoved = !isIdentity(transform);
  const header = withUp(isMoved ? afterMoving(comments) : comments, up);
  const writeRows = await startPointPly(write, header, count, properties);
  const hasNormals = ['nx', 'ny', 'nz'].every((name, k) => properties[3 + k]?.name === name);
  const ofNormals = { ...transform, scale: 1, shift: vector() };
  const width = properties.length;
  let point = 0;
  const onProgress: Job['onProgress'] = (_, done) =>
    job.onProgress?.('Writing', (1 + 7 * done) / 8);
  await rows.read(
    (values, length) => {
      let kept = 0;
      for (let at = 0; at < length * width; at += width) {
        if (!keeps(point++)) continue;
        if (isMoved) move(values, at, transform);
        if (isMoved && hasNormals) move(values, at + 3, ofNormals);
        if (kept * width < at) values.copyWithin(kept * width, at, at + width);
        kept++;
      }
      return writeRows(values, kept);
    },
    { signal: job.signal, onProgress },
  );
  return notes;
}
