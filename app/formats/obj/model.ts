// Collects the vertices and faces of an OBJ file.
import { FileError } from '../../core/errors.ts';
import { grouped, quoted } from '../../core/text.ts';
import { CORNERS, type Topology } from '../../scene/mesh.ts';
import { NumberList } from '../mesh/number-list.ts';
import type { MeshReading } from '../mesh/reading.ts';
import { numbersOf, wordsOf } from '../mesh/statements.ts';

/** The faces, lines or points of one material. A corner is places in three lists, with -1 for none. */
export class FaceGroup {
  readonly cornerCounts = new NumberList(Uint32Array);
  readonly positions = new NumberList(Int32Array);
  readonly uvs = new NumberList(Int32Array);
  readonly normals = new NumberList(Int32Array);
}

/** Indices count from 1, or backwards from the latest item. */
function placeOf(word: string | undefined, countSoFar: number): number {
  if (!word) return -1;
  const index = Number(word);
  if (!Number.isInteger(index) || index >= 2 ** 31) {
    throw new FileError(`${quoted(word)} is not an index`);
  }
  if (index < -countSoFar) {
    throw new FileError(`index ${index} reaches back past the ${grouped(countSoFar)} so far`);
  }
  return index < 0 ? countSoFar + index : index - 1;
}

const UNDRAWN: Partial<Record<string, string>> = {
  curv: 'curves',
  surf: 'free-form surfaces',
};

export class ObjModel {
  readonly positions = new NumberList(Float64Array);
  readonly uvs = new NumberList(Float32Array);
  readonly normals = new NumberList(Float32Array);
  /** RGB as stored, as far as the last vertex that has a colour. NaN for one that has none. */
  readonly colours = new NumberList(Float32Array);
  /** By the name of their material. */
  readonly groups: Record<Topology, Map<string, FaceGroup>> = {
    triangles: new Map(),
    lines: new Map(),
    points: new Map(),
  };
  readonly libraries = new Set<string>();
  hasSmoothingGroups = false;

  private material = '';

  constructor(private readonly reading: MeshReading) {}

  take(keyword: string, rest: string): void {
    if (keyword === 'v') this.addVertex(numbersOf(rest, 3));
    else if (keyword === 'f') this.addShape('triangles', wordsOf(rest));
    else if (keyword === 'l') this.addShape('lines', wordsOf(rest));
    else if (keyword === 'p') this.addShape('points', wordsOf(rest));
    else if (keyword === 'vt') {
      const [u, v = 0] = numbersOf(rest, 1);
      this.uvs.push(u);
      this.uvs.push(v);
    } else if (keyword === 'vn') {
      const normal = numbersOf(rest, 3);
      for (let axis = 0; axis < 3; axis++) this.normals.push(normal[axis]);
    } else if (keyword === 'usemtl') this.material = rest;
    else if (keyword === 'mtllib' && rest) this.libraries.add(rest);
    else if (keyword === 's') this.hasSmoothingGroups ||= Number(rest) > 0;
    else if (Object.hasOwn(UNDRAWN, keyword)) this.reading.notes.add(`skipped ${UNDRAWN[keyword]}`);
  }

  private addVertex(numbers: readonly number[]): void {
    this.reading.claim('vertices', 1);
    if (numbers.length >= 6) {
      while (this.colours.length < this.positions.length) this.colours.push(NaN);
      for (let channel = 0; channel < 3; channel++) this.colours.push(numbers[3 + channel]);
    }
    for (let axis = 0; axis < 3; axis++) this.positions.push(numbers[axis]);
  }

  private addShape(topology: Topology, corners: readonly string[]): void {
    this.reading.claim('triangles', Math.max(corners.length + 1 - CORNERS[topology], 1));
    let group = this.groups[topology].get(this.material);
    if (!group) {
      this.reading.claim('parts', 1);
      this.groups[topology].set(this.material, (group = new FaceGroup()));
    }
    group.cornerCounts.push(corners.length);
    for (const corner of corners) {
      const [position, uv, normal] = corner.split('/');
      group.positions.push(placeOf(position, this.positions.length / 3));
      group.uvs.push(placeOf(uv, this.uvs.length / 2));
      group.normals.push(placeOf(normal, this.normals.length / 3));
    }
  }
}
