import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { cutOff } from '../bytes.ts';
import type { InputFile } from '../input-file.ts';
import type { MeshReading } from '../mesh/reading.ts';
import { numbersOf, readStatements } from '../mesh/statements.ts';
import { cutPolygon } from '../mesh/triangulate.ts';
import type { Corners } from './corners.ts';

/** A file may hold several solids, and some exporters write loops of more than three corners. */
export async function readText(file: InputFile, corners: Corners, reading: MeshReading, job: Job) {
  const loop: number[] = [];
  const places: number[] = [];
  const addCorner = (at: number) => corners.add(loop[3 * at], loop[3 * at + 1], loop[3 * at + 2]);
  const addTriangle = (a: number, b: number, c: number): void => {
    addCorner(a);
    addCorner(b);
    addCorner(c);
  };
  let lastKeyword = '';
  await readStatements(file, job, (keyword, rest) => {
    lastKeyword = keyword;
    if (keyword === 'vertex') {
      const [x, y, z] = numbersOf(rest, 3);
      loop.push(x, y, z);
      if (places.push(places.length) > 2) reading.claim('triangles', 1);
    } else if (places.length > 0) {
      if (!keyword.startsWith('end')) throw new FileError('a facet has no "endloop"');
      cutPolygon(places, loop, addTriangle, reading.notes);
      loop.length = places.length = 0;
    }
  });
  if (places.length > 0) throw cutOff();
  if (!/^end(solid|$)/.test(lastKeyword))
    reading.notes.add('it has no "endsolid", so it may be cut off');
}
