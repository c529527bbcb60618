import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { checkBodySize } from './body.ts';
import { columnOf, parseHeader } from './header.ts';
import { hasSplatProperties, readSplats, withTrainersNames } from './splats.ts';

/** A .ply may hold several kinds of scene. Its header says which. */
export async function readPly(file: InputFile, job: Job): Promise<Contents> {
  const stored = parseHeader(await file.read(0, LIMITS.plyHeaderBytes));
  const header = { ...stored, elements: stored.elements.map(withTrainersNames) };
  checkBodySize(header, file.size);
  const element = (name: string) => header.elements.find((each) => each.name === name);
  const vertex = element('vertex');
  if (!vertex) throw new FileError('it has no "vertex" element');
  const chunk = element('chunk');
  if (chunk && columnOf(vertex, 'packed_position') >= 0) {
    const elements = { chunk, vertex, sh: element('sh') };
    return (await import('./compressed.ts')).readCompressed(file, header, elements, job);
  }
  if (hasSplatProperties(vertex)) {
    const moves = columnOf(vertex, 'trbf_center') >= 0;
    const read = moves ? (await import('./spacetime.ts')).readSpacetime : readSplats;
    return read(file, header, vertex, job);
  }
  // A cloud may carry a few edges, such as its scanner's path, and is still a cloud.
  const edge = element('edge');
  const isWire =
    edge && columnOf(edge, 'vertex1') >= 0 && 2 * edge.count >= Math.max(vertex.count, 1);
  if (element('face')?.count || element('tristrips')?.count || isWire)
    return (await import('./mesh.ts')).readPlyMesh(file, header, job);
  return (await import('./points.ts')).readPlyPoints(file, header, vertex, job);
}
