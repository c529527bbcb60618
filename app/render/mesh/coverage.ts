// The part of the picture that meshes can reach. Only there are samples cleared and resolved,
// which on a CPU is much of what they cost.
import { vec3 } from 'gl-matrix';
import { asKind, type PerspectiveCamera } from '../../core/camera.ts';
import { clamp, vector, type Size, type Vec3 } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { POINT_PIXELS } from '../../scene/mesh-passes.ts';
import type { MeshPose } from '../../scene/mesh-pose.ts';
import type { MeshScene } from '../../scene/mesh.ts';
import { empty, type PartBoxes } from './boxes.ts';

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

/** Gives a function that adds a pose of this scene. Its variants all have the same shape. */
export function coverageOf({ parts, origin }: MeshScene, boxes: PartBoxes) {
  const total = { min: vector(), max: vector() };
  const point = vector();

  return (pose: MeshPose, { cameras }: View, coverage: Coverage): void => {
    empty(total);
    for (const part of parts) boxes.include(total, part, pose);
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
