// The height of whatever can be stood on, anywhere in a scene.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../../core/geometry.ts';
import { hashToUnit } from '../../core/random.ts';
import { isShownBy } from '../cut.ts';
import type { MeshScene } from '../mesh.ts';
import { sampleIndices } from '../positions.ts';
import type { SpatialScene } from '../scene.ts';
import { shownParts, type Shown } from '../subject.ts';
import { inverseOf, transformDirection, transformPoint } from '../transform.ts';
import { levelAxes } from './standpoint.ts';
import { along, splatSurfels, type Scan } from './surfels.ts';

const MOST_POINTS = 2 ** 19;
const BUCKETS = 2 ** 18;
/** Steeper than 45 degrees is a wall. */
const LEAST_FACING = Math.SQRT1_2;
/** In eye heights: the side of a cell, the thickness of a floor, and the reaches tried in turn. */
const CELL = 0.3;
const LAYER = 0.05;
const REACHES = [0.12, 0.25, 0.5, 1];
const HEADROOM = 0.5;
const ENOUGH = 4;

function treadsOfScan(scan: Scan, indices: Uint32Array, up: Vec3): Float32Array {
  const { positions, normals, flatness } = splatSurfels(scan, indices);
  const facing = along(normals, up);
  let kept = 0;
  for (let i = 0; i < indices.length; i++) {
    if (flatness[i] > 0.5 && Math.abs(facing[i]) < LEAST_FACING) continue;
    for (let k = 0; k < 3; k++) positions[3 * kept + k] = positions[3 * i + k];
    kept++;
  }
  return positions.subarray(0, 3 * kept);
}

/** A floor may be two triangles, so points are scattered over each by its area. */
function treadsOfMesh({ parts, positions }: MeshScene, most: number, up: Vec3): Float32Array {
  const [a, b, c, normal] = [vector(), vector(), vector(), vector()];
  const total = parts.reduce((sum, { geometry }) => sum + geometry.indices.length / 3, 0);
  const stride = 3 * Math.ceil(total / most);
  /** Leaves a corner in `a`, and the edges from it in `b` and `c`. */
  function eachTread(take: (area: number) => void): void {
    let first = 0;
    for (const { geometry } of parts) {
      const { indices, topology = 'triangles' } = geometry;
      for (let at = 0; at < indices.length && topology === 'triangles'; at += stride) {
        for (let k = 0; k < 3; k++) {
          a[k] = positions[first + 3 * indices[at] + k];
          b[k] = positions[first + 3 * indices[at + 1] + k] - a[k];
          c[k] = positions[first + 3 * indices[at + 2] + k] - a[k];
        }
        const area = vec3.length(vec3.cross(normal, b, c));
        if (Math.abs(vec3.dot(normal, up)) > LEAST_FACING * area) take(area);
      }
      first += geometry.positions.length;
    }
  }
  let [whole, sum, count] = [0, 0, 0];
  eachTread((area) => (whole += area));
  const points = new Float32Array(3 * most);
  eachTread((area) => {
    for (sum += area; (count + 0.5) * whole < sum * most; count++) {
      const root = Math.sqrt(hashToUnit(2 * count));
      const across = root * hashToUnit(2 * count + 1);
      for (let k = 0; k < 3; k++)
        points[3 * count + k] = a[k] + (root - across) * b[k] + across * c[k];
    }
  });
  return points.subarray(0, 3 * count);
}

const bucketOf = (column: number, row: number): number =>
  (Math.imul(column, 73856093) ^ Math.imul(row, 19349663)) & (BUCKETS - 1);

/** The levels that many of these sorted heights share, with little just above. From the lowest. */
function layersIn(heights: Float64Array, highest: number) {
  const layers = [];
  for (let first = 0, under = 0, end = 0, over = 0; first < heights.length; first++) {
    while (heights[under] < heights[first] - LAYER) under++;
    while (end < heights.length && heights[end] <= heights[first] + LAYER) end++;
    while (over < heights.length && heights[over] <= heights[first] + 2 * LAYER) over++;
    const [level, count] = [heights[(first + end) >> 1], end - first];
    // A wall has as much above any height as at it.
    if (level > highest || count < Math.max(ENOUGH, 3 * (over - end))) continue;
    // A tread is thin, and has room above it. A hedge or a sofa would be climbed leaf by leaf.
    const isTread =
      count >= Math.max(1.5 * ENOUGH, 2 * (first - under), (heights.length - end) / 2);
    if (level < LAYER / 2 || isTread) layers.push({ level, count });
  }
  return layers;
}

/** Underfoot, the top one of the good layers is the tread. From farther off, the fullest is surest. */
function levelOf(heights: Float64Array, highest: number, isUnderfoot: boolean): number | undefined {
  const layers = layersIn(heights, highest);
  const most = layers.reduce((fullest, { count }) => Math.max(fullest, count), 0);
  const top = layers.findLast(({ count }) => count >= (isUnderfoot ? most / 3 : most));
  const near = layers.filter(({ level }) => top && Math.abs(level - top.level) <= LAYER);
  return near.sort((a, b) => b.count - a.count).at(0)?.level;
}

export class Ground {
  private readonly axes: readonly Vec3[];
  /** East, north and up from `centre`, in eye heights. */
  private readonly points = new Float32Array(3 * MOST_POINTS);
  /** For each bucket of cells, a list of its points, counted from 1. */
  private readonly firsts = new Uint32Array(BUCKETS);
  private readonly nexts = new Uint32Array(MOST_POINTS + 1);
  private count = 0;

  constructor(
    scene: SpatialScene,
    { objects, cut = {} }: Shown,
    private readonly centre: Vec3,
    readonly up: Vec3,
    readonly eyeHeight: number,
  ) {
    this.axes = [...levelAxes(up), up];
    const parts = shownParts(scene, objects);
    const most = Math.floor(MOST_POINTS / parts.length);
    for (const { part, object } of parts) {
      const { transform } = object;
      const ownAxes = this.axes.map((axis) => transformDirection(inverseOf(transform), axis));
      const treads =
        'count' in part
          ? treadsOfScan(
              part,
              sampleIndices(part.count, most, isShownBy(object, part, cut)).indices,
              ownAxes[2],
            )
          : treadsOfMesh(part, most, ownAxes[2]);
      const origin = this.placeOf(transformPoint(transform, part.origin));
      this.add(
        ownAxes.map((axis) => along(treads, axis)),
        origin,
        transform.scale / eyeHeight,
      );
    }
  }

  /** How far up from `point` the top surface is, of those from `down` below it to `up` above. */
  riseAt(point: Vec3, down: number, up: number): number | undefined {
    const { eyeHeight } = this;
    const place = this.placeOf(point);
    for (const reach of REACHES) {
      const heights = this.heightsAround(
        place,
        reach,
        -down / eyeHeight,
        up / eyeHeight + HEADROOM,
      );
      const level = levelOf(heights, up / eyeHeight, reach < CELL);
      if (level !== undefined) return level * eyeHeight;
    }
    return undefined;
  }

  private placeOf(point: Vec3): number[] {
    const offset = vec3.subtract(vector(), point, this.centre);
    return this.axes.map((axis) => vec3.dot(offset, axis) / this.eyeHeight);
  }

  private add(coordinates: Float32Array[], origin: number[], scale: number): void {
    const { points, firsts, nexts } = this;
    for (let i = 0; i < coordinates[0].length; i++) {
      const at = 3 * this.count++;
      for (let k = 0; k < 3; k++) points[at + k] = origin[k] + scale * coordinates[k][i];
      const bucket = bucketOf(Math.floor(points[at] / CELL), Math.floor(points[at + 1] / CELL));
      nexts[this.count] = firsts[bucket];
      firsts[bucket] = this.count;
    }
  }

  private heightsAround([x, y, z]: number[], reach: number, least: number, most: number) {
    const { points, firsts, nexts } = this;
    const heights = [];
    const [left, bottom] = [x, y].map((each) => Math.floor((each - reach) / CELL));
    const side = Math.ceil((2 * reach) / CELL) + 1;
    for (let cell = 0; cell < side * side; cell++) {
      const bucket = bucketOf(left + (cell % side), bottom + Math.floor(cell / side));
      for (let entry = firsts[bucket]; entry; entry = nexts[entry]) {
        const at = 3 * (entry - 1);
        const height = points[at + 2] - z;
        const isNear = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 <= reach * reach;
        if (isNear && height >= least && height <= most) heights.push(height);
      }
    }
    return new Float64Array(heights).sort();
  }
}
