// Cuts a part into draws that no watchdog minds. A run of its shapes is charged for its vertices,
// and for the pixels of its box on the picture, as many times over as the shapes fill that box.
import type { Camera } from '../../core/camera.ts';
import { vector, type Box, type Size, type Vec3 } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { Sight } from '../../scene/detail/sight.ts';
import { Bound } from '../../scene/detail/tree.ts';
import { POINT_PIXELS } from '../../scene/mesh-passes.ts';
import type { MeshPose } from '../../scene/mesh-pose.ts';
import { CORNERS, topologyOf, type Geometry, type Part } from '../../scene/mesh.ts';
import { empty, include, type PartBoxes } from './boxes.ts';

/** In blended pixels: an index with its share of a small triangle, and a lit pixel. */
const WORK_AN_INDEX = 8;
const WORK_A_PIXEL = 4;
/** Whole triangles, whole lines, and the whole squares that points are drawn as. */
const GRAIN = 6;
const INDICES_A_RUN = 512 * GRAIN;

const isDeformed = ({ joints, morphTargets }: Geometry): boolean =>
  !!joints || !!morphTargets?.length;

function boxOf({ positions }: Geometry, indices: Uint32Array): Box {
  const { min, max } = empty({ min: vector(), max: vector() });
  for (const index of indices)
    for (let k = 0; k < 3; k++) {
      min[k] = Math.min(min[k], positions[3 * index + k]);
      max[k] = Math.max(max[k], positions[3 * index + k]);
    }
  return { min, max };
}

/** The sum of their areas, or of their lengths, once the box is stretched to a unit cube. */
function fillOf(geometry: Geometry, indices: Uint32Array, { min, max }: Box): number {
  const { positions } = geometry;
  const corners = CORNERS[topologyOf(geometry)];
  const stretch = max.map((high, k) => (high > min[k] ? 1 / (high - min[k]) : 0));
  const side = (at: number, corner: number, k: number): number =>
    (positions[3 * indices[at + corner] + k] - positions[3 * indices[at] + k]) * stretch[k];
  let fill = 0;
  for (let at = 0; at < indices.length; at += corners) {
    const x = side(at, 1, 0);
    const y = side(at, 1, 1);
    const z = side(at, 1, 2);
    const u = side(at, corners - 1, 0);
    const v = side(at, corners - 1, 1);
    const w = side(at, corners - 1, 2);
    fill +=
      corners === 2
        ? Math.sqrt(x * x + y * y + z * z)
        : Math.sqrt((y * w - z * v) ** 2 + (z * u - x * w) ** 2 + (x * v - y * u) ** 2) / 2;
  }
  return fill;
}

/** Only the device knows where a deformed run lies, so it is measured against its whole part. */
function runsOf(geometry: Geometry) {
  if (geometry.topology === 'points') return [];
  const whole = isDeformed(geometry) ? boxOf(geometry, geometry.indices) : undefined;
  return Array.from({ length: Math.ceil(geometry.indices.length / INDICES_A_RUN) }, (_, run) => {
    const indices = geometry.indices.subarray(run * INDICES_A_RUN, (run + 1) * INDICES_A_RUN);
    const box = whole ?? boxOf(geometry, indices);
    return { box, fill: fillOf(geometry, indices, box) };
  });
}

export class PartCutter {
  /** After `take`: what those indices cost. */
  work = 0;
  private readonly runs = new Map<Geometry, ReturnType<typeof runsOf>>();
  /** One for each view, since views may look apart. */
  private readonly sights: Sight[];
  private readonly camera: Camera[] = [];
  private readonly placed = { min: vector(), max: vector() };
  private readonly bounds = new Float32Array(Bound.end);
  private pointPixels = 0;

  constructor(
    private readonly context: LoadContext,
    parts: readonly Part[],
    private readonly boxes: PartBoxes,
  ) {
    const hasWatchdog = context.gpu.facts.workASubmit < Infinity;
    this.sights = Array.from({ length: hasWatchdog ? context.layers : 0 }, () => new Sight(1));
    for (const { geometry } of hasWatchdog ? parts : [])
      if (!this.runs.has(geometry)) this.runs.set(geometry, runsOf(geometry));
  }

  aim({ cameras, pointSize }: View, origin: Vec3, size: Size): void {
    const { sights, camera } = this;
    for (let view = 0; view < sights.length; view++) {
      camera[0] = cameras[view];
      sights[view].aim(camera, origin, size);
    }
    this.pointPixels = (POINT_PIXELS * pointSize) ** 2;
  }

  /** How many of a part's indices, from `first` up to `end`, one submission can draw. */
  take(part: Part, pose: MeshPose, first: number, end: number): number {
    const { workASubmit } = this.context.gpu.facts;
    this.work = 0;
    if (workASubmit === Infinity) return end - first;
    if (isDeformed(part.geometry)) this.boxes.include(empty(this.placed), part, pose);
    for (let at = first; at < end;) {
      const run = Math.floor(at / INDICES_A_RUN);
      const length = Math.min(INDICES_A_RUN, end - run * INDICES_A_RUN);
      const left = run * INDICES_A_RUN + length - at;
      const anIndex =
        WORK_AN_INDEX * this.sights.length +
        (WORK_A_PIXEL * this.pixelsOf(part, pose, run, length)) / length;
      if (this.work + anIndex * left > workASubmit) {
        if (at > first) return at - first;
        const count = Math.min(GRAIN * (Math.floor(workASubmit / anIndex / GRAIN) || 1), left);
        this.work = anIndex * count;
        return count;
      }
      this.work += anIndex * left;
      at += left;
    }
    return end - first;
  }

  private pixelsOf({ geometry, node }: Part, pose: MeshPose, run: number, length: number): number {
    const { sights, placed, bounds } = this;
    if (geometry.topology === 'points') return (sights.length * this.pointPixels * length) / GRAIN;
    const { box, fill } = this.runs.get(geometry)![run];
    if (!isDeformed(geometry)) include(empty(placed), box, 0, pose.nodes[node].matrix);
    bounds.set(placed.min, Bound.min);
    bounds.set(placed.max, Bound.max);
    let pixels = 0;
    for (const sight of sights) {
      if (!sight.sees(bounds, 0)) continue;
      const { box: seen, whole } = sight;
      const width = Math.min(seen[2], whole.width) - Math.max(seen[0], 0);
      const height = Math.min(seen[3], whole.height) - Math.max(seen[1], 0);
      pixels += fill * (geometry.topology === 'lines' ? width + height : width * height);
    }
    return pixels;
  }
}
