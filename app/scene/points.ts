// Point clouds, and the rules by which they are drawn. native-shaders/points/ follows the same.
//
// A point is an opaque disc that faces the picture plane, at the depth of its centre. It covers
// the pixels whose centres lie within pixelRadius() of its own, and is dropped if it is nearer
// than the camera's near distance. Of two points at one depth, the later one is seen.
import { vec3 } from 'gl-matrix';
import { clamp, vector, type Vec3 } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import { shownUp, type Placed } from './placed.ts';
import { quantile, sampleIndex, samplePoints } from './positions.ts';
import { estimateSpacing } from './spacing.ts';

export interface PointScene extends Placed {
  readonly kind: 'points';
  readonly count: number;
  /** sRGB-encoded, three bytes a point. */
  readonly colours?: Uint8Array;
  /** In the scanner's own units. */
  readonly intensities?: Float32Array;
}

type Range = readonly [low: number, high: number];

/** What is measured once for a cloud, from a sample of it. */
export interface PointStyle {
  /** In the scene's units, at a point size of 1. */
  readonly radius: number;
  /** Along `up`, from the scene's origin. */
  readonly heights: Range;
  readonly intensities: Range;
}

/** A disc of this radius covers a pixel's centre wherever it lies, so no point vanishes. */
const LEAST_PIXEL_RADIUS = 0.75;
/** Keeps a point that passes close by from filling the picture. */
export const MOST_PIXEL_RADIUS = 64;
/** How much darker than its middle a large point's edge is. */
const EDGE_DARKENING = 0.45;

/** From low to high, evenly spaced and sRGB-encoded. Lightness rises all the way. */
export const HEIGHT_RAMP: readonly Vec3[] = [
  [0.24, 0.2, 0.56],
  [0.16, 0.47, 0.7],
  [0.16, 0.7, 0.56],
  [0.62, 0.83, 0.3],
  [1, 0.93, 0.55],
];

/** A value this many times farther out than most, such as -99999, stands for none. */
const NO_DATA_FACTOR = 200;

/** Leaves out the extremes, so that one stray return does not use up the whole ramp. */
function trimmedRange(all: readonly number[]): Range {
  const [middle, spread] = [quantile(all, 0.5), quantile(all, 0.9) - quantile(all, 0.1)];
  const values = all.filter(
    (each) => !spread || Math.abs(each - middle) <= NO_DATA_FACTOR * spread,
  );
  return [quantile(values, 0.01), quantile(values, 0.99)];
}

function usualRange(values: readonly number[]): Range {
  const [low, high] = trimmedRange(values);
  return high > low ? [low, high] : [low - 1, low + 1];
}

export function pointStyleOf(scene: PointScene): PointStyle {
  const { count, positions, intensities } = scene;
  const up = shownUp(scene);
  const sample = samplePoints(positions);
  const extents = [0, 1, 2].map((axis) => sample.map((point) => point[axis]));
  const extent = Math.max(...extents.map(trimmedRange).map(([low, high]) => high - low));
  // Discs of 0.71 times the spacing just close the gaps of a square grid. A handful of points
  // describes no surface, and stays a handful of dots.
  const radius = Math.min(0.71 * estimateSpacing(positions), (extent || 1) / 80);
  return {
    radius,
    heights: usualRange(sample.map((point) => vec3.dot(point, up))),
    intensities: usualRange(
      sample.map((_, i) => intensities?.[sampleIndex(i, sample.length, count)] ?? 0),
    ),
  };
}

/** What colours the points: what was asked for if the cloud has it, and otherwise height. */
export function colouringOf(scene: PointScene, wanted: View['pointColour']): View['pointColour'] {
  if (wanted === 'rgb' && scene.colours) return 'rgb';
  return wanted === 'intensity' && scene.intensities ? 'intensity' : 'height';
}

/** `focal` is the camera's vertical focal length in pixels, and `z` the point's depth. */
export const pixelRadius = (style: PointStyle, pointSize: number, focal: number, z: number) =>
  clamp((style.radius * pointSize * focal) / z, LEAST_PIXEL_RADIUS, MOST_PIXEL_RADIUS);

/**
 * The factor on a point's colour, `distance` pixels from its centre. Darker edges set near points
 * off from those behind. It fades out for the smallest points, on which it would only be noise.
 */
export const edgeShade = (distance: number, radius: number): number =>
  1 - EDGE_DARKENING * clamp(radius - 1, 0, 1) * (distance / radius) ** 4;

const fractionOf = (value: number, [low, high]: Range): number =>
  clamp((value - low) / (high - low), 0, 1);

/** An 8-bit grey. The weakest return is not black, or it would be lost on the background. */
export const intensityGrey = (style: PointStyle, intensity: number): number =>
  Math.round(32 + 223 * fractionOf(intensity, style.intensities));

/** sRGB-encoded, before edge shading. Pass `colour` to reuse one from point to point. */
export function pointColour(
  scene: PointScene,
  style: PointStyle,
  wanted: View['pointColour'],
  point: number,
  colour = vector(),
): Vec3 {
  const { colours, intensities, positions } = scene;
  if (wanted === 'rgb' && colours) {
    for (let k = 0; k < 3; k++) colour[k] = colours[point * 3 + k] / 255;
  } else if (wanted === 'intensity' && intensities) {
    colour.fill(intensityGrey(style, intensities[point]) / 255);
  } else {
    let height = 0;
    for (let k = 0; k < 3; k++) height += positions[point * 3 + k] * shownUp(scene)[k];
    const place = fractionOf(height, style.heights) * (HEIGHT_RAMP.length - 1);
    const below = Math.min(Math.floor(place), HEIGHT_RAMP.length - 2);
    vec3.lerp(colour, HEIGHT_RAMP[below], HEIGHT_RAMP[below + 1], place - below);
  }
  return colour;
}
