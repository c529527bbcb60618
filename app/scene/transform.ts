// Moves whole scenes without changing their shape.
import { mat3, quat, vec3 } from 'gl-matrix';
import { IDENTITY, radians, vector, type Transform, type Vec3 } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { turnBetween, upOf, type Axes } from './axes.ts';
import { inBatches } from './batches.ts';
import { harmonicTurner } from './harmonic-turn.ts';
import type { Placed } from './placed.ts';
import { splatsBetween, type SplatScene } from './splats.ts';

/** As the command line gives it. It scales, then rotates about the origin, then translates. */
export interface Placement {
  /** Degrees about the fixed X axis, then Y, then Z, each by the right-hand rule. */
  readonly rotate?: Vec3;
  readonly translate?: Vec3;
  readonly scale?: number;
  /** An object's place in a project, which comes before those. */
  readonly before?: Transform;
}

const NO_TURN = IDENTITY.turn;

const isNoTurn = (turn: readonly number[]): boolean =>
  turn.every((value, i) => value === NO_TURN[i]);

export const isIdentity = ({ turn, scale, shift }: Transform): boolean =>
  isNoTurn(turn) && scale === 1 && !shift.some(Boolean);

function turnAbout(axis: number, degrees: number): number[] {
  // Quarter turns are exact, so that they only swap coordinates.
  const snap = degrees % 90 === 0 ? Math.round : (value: number) => value;
  const angle = radians(degrees % 360);
  const [cos, sin] = [snap(Math.cos(angle)), snap(Math.sin(angle))];
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const turn = [...NO_TURN];
  turn[3 * u + u] = turn[3 * v + v] = cos;
  turn[3 * u + v] = sin;
  turn[3 * v + u] = -sin;
  return turn;
}

export function transformOf(placement: Placement): Transform {
  const { rotate = vector(), translate, scale = 1, before } = placement;
  const turn = [...NO_TURN];
  rotate.forEach((degrees, axis) => mat3.multiply(turn, turnAbout(axis, degrees), turn));
  const own = { turn, scale, shift: translate ?? vector() };
  return before ? followedBy(before, own) : own;
}

export const changeOfAxes = (from: Axes, to: Axes): Transform => ({
  turn: turnBetween(from, to),
  scale: 1,
  shift: vector(),
});

export const transformDirection = ({ turn }: Transform, direction: Vec3, out = vector()): Vec3 =>
  vec3.transformMat3(out, direction, turn) as Vec3;

export function transformPoint(transform: Transform, point: Vec3, out = vector()): Vec3 {
  const turned = transformDirection(transform, point, out);
  return vec3.scaleAndAdd(turned, transform.shift, turned, transform.scale) as Vec3;
}

export const followedBy = (first: Transform, second: Transform): Transform => ({
  turn: mat3.multiply([], second.turn, first.turn) as number[],
  scale: first.scale * second.scale,
  shift: transformPoint(second, first.shift),
});

export function inverseOf({ turn, scale, shift }: Transform): Transform {
  const back = { turn: mat3.transpose([], turn) as number[], scale: 1 / scale, shift: vector() };
  return { ...back, shift: transformPoint(back, vec3.negate(vector(), shift) as Vec3) };
}

/** The `rotate` that gives this rotation, to a ten-thousandth of a degree. */
export function anglesOf(turn: readonly number[]): Vec3 {
  const cosY = Math.hypot(turn[0], turn[1]);
  const aboutY = Math.atan2(-turn[2], cosY);
  // At a quarter turn about Y, turns about X and Z are one and the same.
  const aboutX = cosY > 1e-9 ? Math.atan2(turn[5], turn[8]) : Math.atan2(-turn[7], turn[4]);
  const aboutZ = cosY > 1e-9 ? Math.atan2(turn[1], turn[0]) : 0;
  const inDegrees = (value: number): number => Number(((value * 180) / Math.PI).toFixed(4)) + 0;
  return [inDegrees(aboutX), inDegrees(aboutY), inDegrees(aboutZ)];
}

/** The angles for `rotate` that take `direction` to the up of these axes by the shortest way. */
export function levellingAngles(direction: Vec3, axes: Axes): Vec3 {
  const [from, to] = [vec3.normalize(vector(), direction), upOf(axes)];
  const pivot = vec3.cross(vector(), from, to);
  const angle = Math.atan2(vec3.length(pivot), vec3.dot(from, to));
  // Upside down, any level axis will do.
  if (vec3.length(pivot) < 1e-12) vec3.set(pivot, to[1], to[2], to[0]);
  const turn = mat3.fromQuat([], quat.setAxisAngle([], vec3.normalize(pivot, pivot), angle));
  return anglesOf(turn as number[]);
}

export function movePositions(positions: Float32Array, { turn, scale, shift }: Transform): void {
  const matrix = Float64Array.from(turn, (value) => value * scale);
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    for (let k = 0; k < 3; k++) {
      positions[at + k] = matrix[k] * x + matrix[3 + k] * y + matrix[6 + k] * z + shift[k];
    }
  }
}

function turnRotations(rotations: Float32Array, turn: number[]): void {
  // An ellipsoid is its own image through its centre, so a mirror acts as its negative does.
  const proper = mat3.multiplyScalar([], turn, Math.sign(mat3.determinant(turn)));
  const [ax, ay, az, aw] = quat.fromMat3([], proper) as number[];
  for (let at = 0; at < rotations.length; at += 4) {
    const x = rotations[at];
    const y = rotations[at + 1];
    const z = rotations[at + 2];
    const w = rotations[at + 3];
    rotations[at] = aw * x + ax * w + ay * z - az * y;
    rotations[at + 1] = aw * y + ay * w + az * x - ax * z;
    rotations[at + 2] = aw * z + az * w + ax * y - ay * x;
    rotations[at + 3] = aw * w - ax * x - ay * y - az * z;
  }
}

/** A function that transforms, in place, the arrays of any splats of this degree. */
export function splatMover(transform: Transform, degree: number): (splats: SplatScene) => void {
  const { turn, scale } = transform;
  const turnHarmonics = degree > 0 ? harmonicTurner(turn, degree) : undefined;
  return ({ positions, scales, rotations, harmonics }) => {
    if (isIdentity(transform)) return;
    movePositions(positions, transform);
    if (scale !== 1) for (let i = 0; i < scales.length; i++) scales[i] *= scale;
    if (isNoTurn(turn)) return;
    turnRotations(rotations, turn);
    turnHarmonics?.(harmonics);
  };
}

/** The shift goes to the origin, which is in doubles, so that the offsets lose nothing to it. */
const placeAfter = (transform: Transform, { origin, up }: Placed) => ({
  origin: transformPoint(transform, origin),
  up: transformDirection(transform, up),
  foundUp: undefined,
  firstCamera: undefined,
});

/** Rewrites the scene's arrays, and returns the scene that they now belong to. */
export async function transformInPlace(
  scene: SplatScene,
  transform: Transform,
  job: Job = {},
): Promise<SplatScene> {
  const ofOffsets = { ...transform, shift: vector() };
  if (!isIdentity(ofOffsets)) {
    const moveSplats = splatMover(ofOffsets, scene.shDegree);
    await inBatches(scene.count, job, 'Turning', (first, end) =>
      moveSplats(splatsBetween(scene, first, end)),
    );
  }
  return { ...scene, ...placeAfter(transform, scene) };
}

/** The same scene, still upright, in the coordinates of another convention. In place. */
export async function changeAxesInPlace(
  scene: SplatScene,
  axes: Axes,
  job: Job = {},
): Promise<SplatScene> {
  return { ...(await transformInPlace(scene, changeOfAxes(scene.axes, axes), job)), axes };
}
