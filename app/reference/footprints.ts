// Projects splats: each Gaussian in space becomes a Gaussian on the picture, its footprint.
import { vec3 } from 'gl-matrix';
import { asKind } from '../core/camera.ts';
import { clamp, vector, type Rectangle, type Vec3 } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import type { PartView } from '../scene/part-view.ts';
import { CLASSIC_VARIANCE, largestScale, type SplatScene } from '../scene/splats.ts';
import { coreOf } from './core.ts';
import { applyGrade, isShown, tintIfSelected } from './cut.ts';
import { colourSeen } from './harmonics.ts';
import { Lens, tripleAt } from './lens.ts';
import { CURVE_INTO, type NumberedPart, type Surface } from './surface.ts';

/** A splat covers exactly the ellipse in which its alpha is at least this. */
export const LEAST_ALPHA = 1 / 255;
/** Perspective is taken as linear around a centre, whose slope is held near the picture's own. */
const SLOPE_LIMIT = 1.3;

/** Where each number lies in a footprint. xx, xy and yy are the inverse of its covariance. */
export const AT = {
  x: 0,
  y: 1,
  reachX: 2,
  reachY: 3,
  xx: 4,
  xy: 5,
  yy: 6,
  opacity: 7,
  depth: 8,
  sortKey: 9,
  part: 10,
  index: 11,
  core: 12,
  colour: 13,
  end: 16,
} as const;

/** One flat array, since a scene may have millions. */
export class Footprints {
  numbers = new Float64Array(256 * AT.end);
  count = 0;

  add(footprint: Float64Array): void {
    if (this.count * AT.end === this.numbers.length) {
      const larger = new Float64Array(2 * this.numbers.length);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    this.numbers.set(footprint, this.count++ * AT.end);
  }

  /** Where each starts in `numbers`. Ties keep the order of the file. */
  nearestFirst(): Uint32Array {
    const { numbers } = this;
    const starts = new Uint32Array(this.count).map((_, i) => i * AT.end);
    return starts.sort((a, b) => numbers[a + AT.sortKey] - numbers[b + AT.sortKey] || a - b);
  }
}

/** The variance to add to every footprint, and whether to dim each by as much as that spreads it. */
function filterFor(scene: SplatScene, { antialias }: View) {
  const asked = antialias === 'auto' ? scene.antialiasVariance : antialias;
  const compensates = typeof asked === 'number';
  return { variance: compensates ? asked : CLASSIC_VARIANCE, compensates };
}

function limitSlope(slope: number, low: number, high: number): number {
  const middle = (low + high) / 2;
  const reach = (SLOPE_LIMIT * (high - low)) / 2;
  return clamp(slope, middle - reach, middle + reach);
}

const axis = vector();
const rotation: [number, number, number, number] = [0, 0, 0, 1];

/** Fills `out` with the xx, xy and yy of a splat's covariance, in pixels squared. */
function projectCovariance(scene: SplatScene, index: number, lens: Lens, centre: Vec3, out: Vec3) {
  const { left, right, top, bottom } = lens.camera.slopes;
  const depth = centre[2];
  const slopeX = limitSlope(centre[0] / depth, left, right);
  const slopeY = limitSlope(centre[1] / depth, top, bottom);
  for (let k = 0; k < 4; k++) rotation[k] = scene.rotations[4 * index + k];

  // The covariance is the sum, over the splat's three axes, of each one's outer product.
  out.fill(0);
  for (let k = 0; k < 3; k++) {
    axis.fill(0);
    axis[k] = scene.scales[3 * index + k];
    vec3.transformQuat(axis, axis, rotation);
    lens.turn(axis, axis);
    const across = (lens.focal[0] * (axis[0] - slopeX * axis[2])) / depth;
    const down = (lens.focal[1] * (axis[1] - slopeY * axis[2])) / depth;
    out[0] += across * across;
    out[1] += across * down;
    out[2] += down * down;
  }
}

function isKept(scene: SplatScene, index: number, position: Vec3, view: PartView): boolean {
  const { cut, object } = view;
  const { scales } = scene;
  const size = Math.max(scales[3 * index], scales[3 * index + 1], scales[3 * index + 2]);
  return (
    isShown(view, index, scene.origin, position) &&
    scene.opacities[index] >= (cut.minOpacity ?? 0) &&
    size * object.transform.scale <= (cut.maxSize ?? Infinity)
  );
}

/** By the sphere round a splat. It changes nothing, and spares the probe of one pixel most of a scan. */
function roughTest(
  scene: SplatScene,
  lens: Lens,
  window: Rectangle,
  scale: number,
  variance: number,
) {
  const { slopes, whole = slopes } = lens.camera;
  const steepest = SLOPE_LIMIT * Math.max(...Object.values(whole).map(Math.abs));
  const spread = scale * Math.max(...lens.focal) * Math.hypot(1, steepest);
  const [deviations, filter] = [Math.sqrt(2 * Math.log(1 / LEAST_ALPHA)), Math.sqrt(variance)];
  const [x, y] = [window.x + window.width / 2, window.y + window.height / 2];
  return (index: number, centre: Vec3): boolean => {
    const reach = 1.01 * deviations * ((spread * largestScale(scene, index)) / centre[2] + filter);
    return (
      Math.abs(lens.pixelX(centre) - x) < reach + window.width / 2 &&
      Math.abs(lens.pixelY(centre) - y) < reach + window.height / 2
    );
  };
}

/** A streamed scene comes a region at a time, each of which starts somewhere in the whole. */
export type SplatPart = NumberedPart<SplatScene> & { readonly firstIndex?: number };

/** Adds the footprints that reach the surface. `leader` sets the order and the blend space. */
export function project(
  { scene, view, part, firstIndex = 0 }: SplatPart,
  leader: SplatScene,
  { size, window }: Surface,
  footprints: Footprints,
): void {
  const lens = new Lens(asKind('perspective', view.cameras[0]), size, scene.origin);
  const { variance, compensates } = filterFor(scene, view);
  const needsCurve = Boolean(scene.isLinear) !== Boolean(leader.isLinear);
  const curve = CURVE_INTO[leader.isLinear ? 'linear' : 'encoded'];
  const [position, centre, covariance, sight, colour] = Array.from({ length: 5 }, vector);
  const footprint = new Float64Array(AT.end);
  const mayReach = roughTest(scene, lens, window, view.object.transform.scale, variance);

  for (let index = 0; index < scene.count; index++) {
    lens.toView(tripleAt(scene.positions, index, position), centre);
    if (!(centre[2] > lens.camera.near && mayReach(index, centre))) continue;
    if (!isKept(scene, index, position, view)) continue;

    projectCovariance(scene, index, lens, centre, covariance);
    const xx = covariance[0] + variance;
    const xy = covariance[1];
    const yy = covariance[2] + variance;
    const determinant = xx * yy - xy * xy;
    const unfiltered = Math.max(covariance[0] * covariance[2] - xy * xy, 0);
    const dimming = compensates ? Math.sqrt(unfiltered / determinant) : 1;
    const opacity = scene.opacities[index] * dimming;
    if (!(opacity >= LEAST_ALPHA && determinant > 0)) continue;

    // A core brings the rim no farther out than that of a splat of opacity 1.
    const deviations = Math.sqrt(2 * Math.log(Math.min(opacity, 1) / LEAST_ALPHA));
    const x = (footprint[AT.x] = lens.pixelX(centre));
    const y = (footprint[AT.y] = lens.pixelY(centre));
    const reachX = (footprint[AT.reachX] = deviations * Math.sqrt(xx));
    const reachY = (footprint[AT.reachY] = deviations * Math.sqrt(yy));
    const meetsColumns = x + reachX > window.x && x - reachX < window.x + window.width;
    const meetsRows = y + reachY > window.y && y - reachY < window.y + window.height;
    if (!(meetsColumns && meetsRows)) continue;

    footprint[AT.xx] = yy / determinant;
    footprint[AT.xy] = -xy / determinant;
    footprint[AT.yy] = xx / determinant;
    footprint[AT.opacity] = opacity;
    footprint[AT.core] = coreOf(opacity);
    footprint[AT.depth] = centre[2];
    footprint[AT.sortKey] = leader.sortsByDistance ? vec3.length(centre) : centre[2];
    footprint[AT.part] = part;
    footprint[AT.index] = firstIndex + index;
    vec3.normalize(sight, vec3.subtract(sight, position, lens.eye));
    colourSeen(scene, index, sight, view.shDegree, colour);
    applyGrade(view, colour);
    tintIfSelected(view, index, colour);
    for (let k = 0; k < 3; k++)
      footprint[AT.colour + k] = needsCurve ? curve(colour[k]) : colour[k];
    footprints.add(footprint);
  }
}
