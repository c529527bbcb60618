// The part of the picture that meshes can reach. Only there are samples cleared and resolved,
// which on a CPU is much of what they cost.
import { vec3 } from 'gl-matrix';
import { asKind, type PerspectiveCamera } from '../../core/camera.ts';
import { clamp, vector, type Box, type Size, type Vec3 } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { POINT_PIXELS } from '../../scene/mesh-passes.ts';
import type { Matrix, MeshPose } from '../../scene/mesh-pose.ts';
import type { Geometry, MeshScene } from '../../scene/mesh.ts';
import { boundsOf } from '../../scene/positions.ts';

/** From 0 to 1 across and down the picture, over all of its layers. */
export class Coverage {
  readonly area = { x: 0, y: 0, width: 0, height: 0 };
  private readonly ends = new Float64Array(4);

  clear(): void {
    this.ends.fill(Infinity, 0, 2).fill(-Infinity, 2);
  }

  /** `point` is an offset from the eye. A box that reaches behind the eye may land anywhere. */
  add({ right, down, forward, slopes }: PerspectiveCamera, point: Vec3): void {
    const { ends } = this;
    const depth = vec3.dot(point, forward);
    if (!(depth > 0)) return void ends.fill(0, 0, 2).fill(1, 2);
    const x = (vec3.dot(point, right) / depth - slopes.left) / (slopes.right - slopes.left);
    const y = (vec3.dot(point, down) / depth - slopes.top) / (slopes.bottom - slopes.top);
    ends[0] = Math.min(ends[0], x);
    ends[1] = Math.min(ends[1], y);
    ends[2] = Math.max(ends[2], x);
    ends[3] = Math.max(ends[3], y);
  }

  /** In pixels, with room for lines and points. It is never empty, which Vulkan would refuse. */
  measure({ width, height }: Size, { pointSize }: View) {
    const { ends, area } = this;
    const margin = 2 + POINT_PIXELS * pointSize;
    area.x = clamp(Math.floor(ends[0] * width - margin) || 0, 0, width - 1);
    area.y = clamp(Math.floor(ends[1] * height - margin) || 0, 0, height - 1);
    area.width = clamp(Math.ceil(ends[2] * width + margin) || width, area.x + 1, width) - area.x;
    area.height =
      clamp(Math.ceil(ends[3] * height + margin) || height, area.y + 1, height) - area.y;
    return area;
  }
}

/** Its bounds, those of what each joint moves, and the farthest that each morph target moves it. */
function extentOf({ positions, joints, weights, morphTargets = [] }: Geometry) {
  const byJoint = new Map<number, Box>();
  joints?.forEach((joint, at) => {
    if (!weights?.[at]) return;
    const first = 3 * (at >> 2);
    const box = byJoint.get(joint) ?? boundsOf(positions.subarray(first, first + 3));
    for (let k = 0; k < 3; k++) {
      box.min[k] = Math.min(box.min[k], positions[first + k]);
      box.max[k] = Math.max(box.max[k], positions[first + k]);
    }
    byJoint.set(joint, box);
  });
  return {
    whole: boundsOf(positions),
    joints: Array.from(byJoint, ([joint, box]) => ({ joint, box })),
    reaches: morphTargets.map(
      (target) => target.positions?.reduce((most, each) => Math.max(most, Math.abs(each)), 0) ?? 0,
    ),
  };
}

/** Grows `total` to hold a box that is widened by `slack` and then moved. */
function include(total: Box, { min, max }: Box, slack: number, matrix: Matrix): void {
  for (let row = 0; row < 3; row++) {
    let low = matrix[12 + row];
    let high = low;
    for (let k = 0; k < 3; k++) {
      const a = matrix[4 * k + row] * (min[k] - slack);
      const b = matrix[4 * k + row] * (max[k] + slack);
      low += Math.min(a, b);
      high += Math.max(a, b);
    }
    total.min[row] = Math.min(total.min[row], low);
    total.max[row] = Math.max(total.max[row], high);
  }
}

/** Gives a function that adds a pose of this scene. Its variants all have the same shape. */
export function coverageOf({ parts, origin }: MeshScene) {
  const geometries = new Set(parts.map(({ geometry }) => geometry));
  const extents = new Map(Array.from(geometries, (each) => [each, extentOf(each)]));
  const total = { min: vector(), max: vector() };
  const point = vector();

  return (pose: MeshPose, { cameras }: View, coverage: Coverage): void => {
    total.min.fill(Infinity);
    total.max.fill(-Infinity);
    for (const { geometry, node, skin } of parts) {
      const { whole, joints, reaches } = extents.get(geometry)!;
      const { matrix, morphWeights } = pose.nodes[node];
      let slack = 0;
      for (let i = 0; i < reaches.length; i++) slack += reaches[i] * Math.abs(morphWeights[i] ?? 0);
      // A skinned vertex lies between the places that its joints would each take it to.
      if (skin === undefined) include(total, whole, slack, matrix);
      else for (const { joint, box } of joints) include(total, box, slack, pose.skins[skin][joint]);
    }
    for (const each of cameras) {
      const camera = asKind('perspective', each);
      for (let corner = 0; corner < 8; corner++) {
        for (let k = 0; k < 3; k++)
          point[k] = ((corner >> k) & 1 ? total.max : total.min)[k] + origin[k] - camera.eye[k];
        coverage.add(camera, point);
      }
    }
  };
}
