// A grid on a plane. It goes in behind the finished picture, so it never crosses what stands on it.
import { vec3 } from 'gl-matrix';
import { asKind, type PerspectiveCamera } from '../../core/camera.ts';
import { TRANSPARENT } from '../../core/colour.ts';
import { vector, type Vec3 } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { followedBy, type Drawable } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as GRID from '../../gpu/generated/grid/grid.frag.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import { drawCover, graphicsPipeline, PREMULTIPLIED, type Blend } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import { VK, vkCmdBindPipeline } from '../../native/vulkan.ts';

export interface GridPlane {
  readonly point: Vec3;
  /** Unit vectors along its lines, which lie at round distances from the scene's zero. */
  readonly axes: readonly [Vec3, Vec3];
  /** What is being looked at. The cells suit its size in the picture. */
  readonly focus: Vec3;
}

const UNDER: Blend = {
  ...PREMULTIPLIED,
  srcColorBlendFactor: VK.BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
  dstColorBlendFactor: VK.BLEND_FACTOR_ONE,
  srcAlphaBlendFactor: VK.BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
  dstAlphaBlendFactor: VK.BLEND_FACTOR_ONE,
};

/** The finest cells are a power of ten, with at most this many to the picture's height. */
const MOST_CELLS = 250;

/** In doubles, and from a line near the focus, so that it holds for any lens and far from zero. */
function writeToPlane(
  block: GRID.Grid,
  camera: PerspectiveCamera,
  { point, axes, focus }: GridPlane,
) {
  const { eye, right, down, forward, slopes } = camera;
  const normal = vec3.cross(vector(), ...axes);
  const distance = vec3.distance(eye, focus);
  const cell = 10 ** Math.ceil(Math.log10((distance * (slopes.bottom - slopes.top)) / MOST_CELLS));
  const drop = vec3.dot(point, normal) - vec3.dot(eye, normal);
  // The ray through uv is the first of these times u, plus the second times v, plus the third.
  const corner = vec3.scaleAndAdd(vector(), forward, right, slopes.left);
  const rays = [
    vec3.scale(vector(), right, slopes.right - slopes.left),
    vec3.scale(vector(), down, slopes.bottom - slopes.top),
    vec3.scaleAndAdd(corner, corner, down, slopes.top),
  ];
  rays.forEach((ray, column) => {
    const perDepth = drop === 0 ? 0 : vec3.dot(ray, normal) / drop;
    axes.forEach((axis, row) => {
      const line = 100 * cell * Math.round(vec3.dot(focus, axis) / (100 * cell));
      const along = (vec3.dot(eye, axis) - line) * perDepth + vec3.dot(ray, axis);
      block.toPlane[column][row] = (distance * along) / cell;
    });
    block.toPlane[column][2] = distance * perDepth;
  });
}

const block = new GRID.Grid();

function drawBehind(frame: Frame, view: View, target: Target, plane: GridPlane): void {
  const { commands, gpu } = frame;
  const pipeline = graphicsPipeline(gpu, {
    vertex: COVER,
    fragment: GRID,
    constants: { IS_LINEAR: target.contents === 'linear' },
    pass: target.format,
    blend: UNDER,
  });
  writeToPlane(block, asKind('perspective', view.cameras[0]), plane);
  block.background.set(view.background);
  frame.pass('grid');
  target.begin(commands);
  vkCmdBindPipeline(commands, VK.PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle);
  pipeline.push(frame, block);
  drawCover(frame);
  target.end(commands);
}

/** For targets of one layer. Modes that show no colours have no grid. */
export const withGrid = (scene: Drawable, plane: GridPlane): Drawable => ({
  blendSpace: scene.blendSpace,
  draw(frame, view, target) {
    if (!target.holdsColour) return scene.draw(frame, view, target);
    target.start(TRANSPARENT, target.contents);
    const rest = scene.draw(frame, { ...view, background: TRANSPARENT }, target);
    const finish = (last: Frame): void => drawBehind(last, view, target, plane);
    return rest ? followedBy(rest, finish) : finish(frame);
  },
});
