import type { Job } from '../../core/job.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { CloudBuilder, columnsNamed } from '../points/cloud.ts';
import { readBody } from './body.ts';
import { upIn } from './comments.ts';
import { requiredColumn, type Element, type Header } from './header.ts';

/** No scan in metres is taken this far from its own origin, and no ground is this high. */
const MAP_DISTANCE = 10_000;

export async function readPlyPoints(
  file: InputFile,
  header: Header,
  vertex: Element,
  job: Job,
): Promise<Contents> {
  const columns = {
    ...columnsNamed(vertex.properties.map(({ name, lengthType }) => (lengthType ? '' : name))),
    position: ['x', 'y', 'z'].map((name) => requiredColumn(vertex, name, 'points')),
  };
  const colourType = columns.colour && vertex.properties[columns.colour[0]].type.name;
  const white = colourType === 'float' || colourType === 'double' ? 1 : 255;
  const cloud = new CloudBuilder(vertex.count, columns, white);
  await readBody(file, header, new Map([[vertex, cloud]]), job);

  const { scene, notes, skipped } = cloud.finish('RDF');
  const [x, y, z] = scene.origin.map(Math.abs);
  const isOnMap = Math.min(x, y) > MAP_DISTANCE && z < MAP_DISTANCE;
  const named = upIn(header.comments);
  if (!named) {
    notes.push(
      isOnMap
        ? 'its coordinates look like those of a map, so Z is taken as up'
        : "it does not name its axes; Y is taken as down, as in a trainer's input",
    );
  }
  return {
    scene: { ...scene, up: named ?? (isOnMap ? [0, 0, 1] : scene.up) },
    notes,
    skipped,
    ply: { header, usableRows: cloud.usableRows },
  };
}
