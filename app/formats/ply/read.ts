import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { checkBodySize } from './body.ts';
import { parseHeader } from './header.ts';
import { hasSplatProperties, readSplats } from './splats.ts';

/** A .ply may hold several kinds of scene. Its header says which. */
export async function readPly(file: InputFile, job: Job): Promise<Contents> {
  const header = parseHeader(await file.read(0, LIMITS.plyHeaderBytes));
  checkBodySize(header, file.size);
  const element = (name: string) => header.elements.find((each) => each.name === name);
  const vertex = element('vertex');
  if (!vertex) throw new FileError('it has no "vertex" element');
  if (hasSplatProperties(vertex)) return readSplats(file, header, vertex, job);

  if (element('face')?.count) return (await import('./mesh.ts')).readPlyMesh(file, header, job);

  let kind = 'a point cloud';
  if (element('chunk')) kind = 'compressed splats';
  throw new FileError(`it holds ${kind}, and vitrail reads only uncompressed splats from PLY`);
}
