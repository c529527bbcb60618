// STL is a list of separate triangles, as text or in binary.
import { WHITE } from '../../core/colour.ts';
import type { Job } from '../../core/job.ts';
import { textOf } from '../bytes.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { centred, CLAY, placedAt } from '../mesh/plain.ts';
import { MeshReading } from '../mesh/reading.ts';
import { tidyGeometry } from '../mesh/tidy.ts';
import { fitsBinary, readBinary } from './binary.ts';
import { Corners } from './corners.ts';
import { readText } from './text.ts';

/** Binary files may start with "solid" too, but their counts and floats are not text. */
const TEXT = /^(\xef\xbb\xbf)?\s*(solid|facet)[^\0]*$/i;

export async function readStl(file: InputFile, job: Job): Promise<Contents> {
  const reading = new MeshReading(file.path);
  const start = await file.read(0, 256);
  const isText = !fitsBinary(start, file.size) && TEXT.test(textOf(start));
  const corners = new Corners(reading);
  await (isText ? readText : readBinary)(file, corners, reading, job);

  // The stored normals are left out: each is its triangle's own, or else zero or wrong.
  const { origin, positions } = centred(corners.positions.view());
  const colours = corners.colours();
  const indices = corners.indices.view();
  const geometry = tidyGeometry({ positions, colours, indices }, reading.notes);
  const material = colours ? { ...CLAY, colour: WHITE } : CLAY;
  return reading.finish(placedAt(origin, [{ geometry, material, node: 0 }], reading.notes, 'Z'));
}
