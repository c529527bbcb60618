// A camera's way through its keys: a smooth curve, travelled at a steady speed.
import { mat3, quat, vec3 } from 'gl-matrix';
import { lookAt, type Pose } from '../core/camera.ts';
import { EASE_IN, easeInOut, easeOut, type Easing } from '../core/easing.ts';
import { clamp, radians, vector, type Vec3 } from '../core/geometry.ts';

export type EasingName =
  'linear' | `${Exclude<keyof typeof EASE_IN, 'linear'>}-${'in' | 'out' | 'in-out'}`;

export const EASINGS = Object.fromEntries(
  Object.entries(EASE_IN).flatMap(([family, easeIn]) =>
    family === 'linear'
      ? [[family, easeIn]]
      : [
          [`${family}-in`, easeIn],
          [`${family}-out`, easeOut(easeIn)],
          [`${family}-in-out`, easeInOut(easeIn)],
        ],
  ),
) as Record<EasingName, Easing>;

export interface PathKey {
  readonly pose: Pose;
  /** Pins the moment at which the camera is here. Left out, it passes at a steady speed. */
  readonly seconds?: number;
  /** For a pinned key, in place of the path's own, as far as the next pinned key. */
  readonly easing?: EasingName;
}

export interface CameraPath {
  /** At least one. The first is pinned at 0, and the last at the end. */
  readonly keys: readonly PathKey[];
  readonly seconds: number;
  readonly easing: EasingName;
  /** Goes on from the last key to the first, with no corner there. */
  readonly isLoop?: boolean;
}

export interface Travel {
  /** When the camera is at each key. An easing that overshoots may pass one more than once. */
  readonly keySeconds: readonly number[];
  poseAt(seconds: number): Pose;
}

/** What is blended: the eye, a quaternion, the logarithm of the target's distance, and the lens. */
type Channels = number[];
const [TURN, REACH, FOV] = [3, 7, 8];

function channelsOf(pose: Pose, earlier?: Channels): Channels {
  const { right, down, forward } = lookAt(pose, { width: 1, height: 1 }, 0);
  const turn = quat.fromMat3([], [...right, ...down, ...forward]) as number[];
  // q and -q are the same turn, and the nearer is the short way round.
  if (earlier && quat.dot(turn, earlier.slice(TURN, REACH)) < 0) quat.scale(turn, turn, -1);
  return [...pose.eye, ...turn, Math.log(vec3.distance(pose.eye, pose.target)), pose.fov];
}

/** A stretch of the curve, as a cubic Hermite with its tangents in units of the stretch. */
interface Stretch {
  readonly ends: readonly [Channels, Channels];
  readonly tangents: readonly [Channels, Channels];
  readonly ups: readonly [Vec3, Vec3];
}

function channelsAt({ ends, tangents }: Stretch, t: number): Channels {
  const share = t * t * (3 - 2 * t);
  const [leaving, arriving] = [t * (1 - t) ** 2, t * t * (t - 1)];
  return ends[0].map(
    (start, k) =>
      start + share * (ends[1][k] - start) + leaving * tangents[0][k] + arriving * tangents[1][k],
  );
}

const turnOf = (channels: Channels) => quat.normalize([], channels.slice(TURN, REACH)) as number[];

/**
 * How far the picture moves. That is the eye's own way, unless the camera turns or zooms by more,
 * as it does on the spot: then it is the way of a point at a tenth of the target's distance.
 */
function gapBetween(a: Channels, b: Channels): number {
  const angle = 2 * vec3.length(quat.multiply([], turnOf(a), quat.conjugate([], turnOf(b))));
  const turning = Math.hypot(angle, radians(a[FOV] - b[FOV]));
  return Math.max(vec3.distance(a, b), (Math.exp((a[REACH] + b[REACH]) / 2) * turning) / 10);
}

/** Centripetal Catmull-Rom, which makes no loop or cusp between unevenly spaced keys. */
function stretchesThrough(poses: readonly Pose[], isLoop: boolean): Stretch[] {
  const around = isLoop ? [poses.at(-1)!, ...poses, poses[0], poses[1 % poses.length]] : poses;
  const points: Channels[] = [];
  for (const pose of around) points.push(channelsOf(pose, points.at(-1)));
  const spans = points.slice(1).map((point, i) => Math.sqrt(gapBetween(points[i], point)));
  const slopeOf = (i: number, k: number) => (points[i + 1][k] - points[i][k]) / spans[i];
  const tangentAt = (i: number, span: number): Channels =>
    points[i].map((_, k) => {
      const [before, after] = [spans[i - 1], spans[i]];
      // Two keys alike are a halt.
      if (before === 0 || after === 0) return 0;
      if (before === undefined || after === undefined) return span * slopeOf(after ? i : i - 1, k);
      const [coming, going] = [slopeOf(i - 1, k), slopeOf(i, k)];
      if (k < REACH) return (span * (coming * after + going * before)) / (before + after);
      // The harmonic mean never takes the lens past a key's own value.
      return coming * going > 0 ? (span * 2 * coming * going) / (coming + going) : 0;
    });
  const stretches = spans.map((span, i): Stretch => ({
    ends: [points[i], points[i + 1]],
    tangents: [tangentAt(i, span), tangentAt(i + 1, span)],
    ups: [around[i].up, around[i + 1].up],
  }));
  return isLoop ? stretches.slice(1, -1) : stretches;
}

function poseOn(stretch: Stretch, t: number): Pose {
  const channels = channelsAt(stretch, t);
  const axes = mat3.fromQuat([], turnOf(channels)) as number[];
  const eye = channels.slice(0, TURN) as Vec3;
  const forward = axes.slice(6);
  const target = vec3.scaleAndAdd(vector(), eye, forward, Math.exp(channels[REACH])) as Vec3;
  // The keys' own up keeps the horizon level. The blended turn would roll between them.
  const [first, second] = stretch.ups.map((up) => vec3.normalize(vector(), up));
  const level = vec3.lerp(vector(), first, second, t * t * (3 - 2 * t)) as Vec3;
  const hasHorizon = vec3.length(vec3.cross(vector(), level, forward)) > 1e-6;
  const up = hasHorizon ? level : (vec3.negate(vector(), axes.slice(3, 6)) as Vec3);
  return { eye, target, up, fov: channels[FOV] };
}

/** The chords by which a stretch is measured. */
const STEPS = 256;

/** Where `value` lies among rising values, as an index and a fraction. Past an end, beyond it. */
function placeAmong(values: readonly number[], value: number): number {
  let [low, high] = [0, values.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle;
  }
  const step = values[high] - values[low];
  return low + (step > 0 ? (value - values[low]) / step : 0);
}

/** The first moment, to a thousandth or better, at which an easing has gone this share of the way. */
function inverseOf(easing: Easing, share: number): number {
  let step = 1;
  while (step < 1000 && easing(step / 1000) < share) step++;
  return (step - 1 + placeAmong([easing((step - 1) / 1000), easing(step / 1000)], share)) / 1000;
}

/** Measures the path once, so that each pose is quick. */
export function travelOf({ keys, seconds, easing, isLoop = false }: CameraPath): Travel {
  const poses = keys.map(({ pose }) => pose);
  if (keys.length === 1) return { keySeconds: [0], poseAt: () => poses[0] };
  const stretches = stretchesThrough(poses, isLoop);
  const lengths = [0];
  for (const stretch of stretches) {
    let last = stretch.ends[0];
    for (let step = 1; step <= STEPS; step++)
      lengths.push(lengths.at(-1)! + gapBetween(last, (last = channelsAt(stretch, step / STEPS))));
  }

  const pins: { key: number; moment: number; length: number; ease: Easing }[] = [];
  for (let key = 0; key <= stretches.length; key++) {
    const own = key === 0 ? 0 : key === stretches.length ? seconds : keys[key].seconds;
    if (own === undefined) continue;
    const moment = clamp(own, pins.at(-1)?.moment ?? 0, seconds);
    const ease = EASINGS[keys.at(key)?.easing ?? easing];
    pins.push({ key, moment, length: lengths[key * STEPS], ease });
  }
  const moments = pins.map(({ moment }) => moment);

  return {
    keySeconds: keys.map((_, key) => {
      const next = pins.findIndex((pin) => pin.key >= key);
      const [from, to] = [pins[next - 1], pins[next]];
      if (to.key === key) return to.moment;
      const share = placeAmong([from.length, to.length], lengths[key * STEPS]);
      return from.moment + (to.moment - from.moment) * inverseOf(from.ease, share);
    }),
    poseAt(moment) {
      const among = moment >= seconds ? pins.length - 1 : placeAmong(moments, Math.max(moment, 0));
      const pin = Math.min(Math.floor(among), pins.length - 2);
      const [from, to] = [pins[pin], pins[pin + 1]];
      const length = from.length + (to.length - from.length) * from.ease(among - pin);
      const place = placeAmong(lengths, length) / STEPS;
      const index = clamp(Math.floor(place), 0, stretches.length - 1);
      const t = place - index;
      const pose = poseOn(stretches[index], clamp(t, 0, 1));
      // An easing that overshoots carries the camera straight on past the path's end.
      const past = t - clamp(t, 0, 1);
      const way = stretches[index].tangents[Number(past > 0)];
      for (const point of [pose.eye, pose.target]) vec3.scaleAndAdd(point, point, way, past);
      return pose;
    },
  };
}

/** A film of a loop leaves out the frame that would repeat its first. Any other ends on its last key. */
export function momentsOf({ seconds, isLoop }: CameraPath, fps: number) {
  const count = Math.max(1, Math.round(seconds * fps));
  const steps = isLoop ? count : Math.max(1, count - 1);
  return { count, secondsAt: (frame: number): number => (seconds * frame) / steps };
}
