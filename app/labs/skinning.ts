import { mat4, quat, vec3 } from 'gl-matrix';
import type { Rgba } from '../core/colour.ts';
import { radians, vector, type Vec3 } from '../core/geometry.ts';
import * as LIT from '../gpu/generated/labs/lit.frag.ts';
import * as NORMALS from '../gpu/generated/labs/normals.vert.ts';
import * as SKIN from '../gpu/generated/labs/skin.vert.ts';
import type { Vec2 } from '../reference/contribution.ts';
import { saturate } from '../reference/surface.ts';
import { blendMatrices, carryNormal, unit } from '../reference/vertices.ts';
import { fixed } from '../reference/wording.ts';
import { slider, type ValuesOf } from './controls.ts';
import { inLinearLight, PALETTE } from './frame/palette.ts';
import { grid, mix, pack, steps } from './frame/shapes.ts';
import { defineLab, row } from './lab.ts';
import type { Panel, Room } from './panel.ts';

const controls = {
  twist: slider('Twist, in degrees', 150, [0, 180], 1),
  bend: slider('Bend, in degrees', 0, [-90, 90], 1),
  blend: slider('Length over which the weights change', 1.2, [0.1, 2]),
  squash: slider("The ball's height, against its width", 0.4, [0.15, 1]),
};
type Values = ValuesOf<typeof controls>;

const RADIUS = 0.42;
const AROUND = 48;
const [FIRST, SECOND] = [PALETTE.accent, PALETTE.warm].map(inLinearLight);

/** A tube along x, with its joint at the origin. Stripes along it show the twist. */
function tube({ blend }: Values): Float32Array {
  const stripe = (index: number) =>
    grid(40, AROUND / 12, (u, v) => {
      const x = mix(-1, 1, u);
      const angle = (2 * Math.PI * (index + v)) / 12;
      const [y, z] = [Math.cos(angle), Math.sin(angle)];
      const weight = saturate(0.5 + x / blend);
      const channel = (k: number) => mix(FIRST[k], SECOND[k], weight) * (index % 2 ? 1 : 0.6);
      const colour: Rgba = [channel(0), channel(1), channel(2), 1];
      return { position: [x, RADIUS * y, RADIUS * z], colour, extra: [0, y, z, weight] };
    });
  return pack(Array.from({ length: 12 }, (_, index) => stripe(index)).flat());
}

const onBall = (angle: number, z = 0): Vec3 => {
  const radius = Math.sqrt(1 - z * z);
  return [radius * Math.cos(angle), radius * Math.sin(angle), z];
};

/** Only the half that faces the eye. */
const ball = (): Float32Array =>
  pack(
    grid(2 * AROUND, AROUND / 2, (u, v) => ({
      position: onBall(2 * Math.PI * u, Math.cos((v * Math.PI) / 2)),
      colour: FIRST,
    })),
  );

/** The second bone twists about its own length, and then bends. */
function turnOf({ twist, bend }: Values): number[] {
  const bent = quat.setAxisAngle([], [0, 0, 1], radians(bend));
  return quat.rotateX([], bent, radians(twist)) as number[];
}

/** What a matrix makes of a unit circle across the tube is an ellipse. This is its shorter radius. */
function radiusUnder(matrix: mat4): number {
  const [y, z] = [
    [0, 1, 0],
    [0, 0, 1],
  ].map((axis) => vec3.transformMat4([], axis, matrix));
  const [yy, zz] = [vec3.dot(y, y), vec3.dot(z, z)];
  return Math.sqrt(Math.max((yy + zz) / 2 - Math.hypot((yy - zz) / 2, vec3.dot(y, z)), 0));
}

/** At the joint, where the weights are equal, as a share of the tube's radius at rest. */
function radiiAtJoint(values: Values) {
  const matrixOf = (turn: quat) => mat4.fromQuat(new Float64Array(16), turn) as Float64Array;
  const [still, turn] = [quat.identity([]), turnOf(values)];
  return {
    matrices: radiusUnder(blendMatrices([matrixOf(still), matrixOf(turn)], [0.5, 0.5])),
    rotations: radiusUnder(matrixOf(quat.normalize([], quat.lerp([], still, turn, 0.5)))),
  };
}

/** The least view of the room's shape that holds this much of the scene around the origin. */
function viewOf({ width, height }: Room, [halfWidth, halfHeight]: Vec2) {
  const scale = Math.max(halfWidth / width, halfHeight / height);
  const halfView = [scale * width, scale * height];
  const placeOf = ([x, y]: ArrayLike<number> & Iterable<number>): Vec2 => [
    0.5 + x / halfView[0] / 2,
    0.5 - y / halfView[1] / 2,
  ];
  return { halfView, placeOf };
}

function armPicture(values: Values, vertices: Float32Array, blendsRotations: boolean) {
  const turn = turnOf(values);
  const tip = vec3.transformQuat(vector(), [1, 0, 0], turn) as Vec3;
  return {
    space: 'linear',
    picture(room) {
      const { halfView, placeOf } = viewOf(room, [1.12, Math.abs(tip[1]) + 1.3 * RADIUS]);
      const vertexUniforms = new SKIN.Skin().assign({
        turn,
        halfView,
        blendsRotations: Number(blendsRotations),
      });
      const shaders = { vertexShader: SKIN, fragmentShader: LIT };
      const bones = [[-1, 0], [0, 0], tip].map(placeOf);
      return {
        draws: [{ ...shaders, vertices, vertexUniforms, depthTest: 'GREATER' }],
        annotate(pen) {
          pen.line(bones, PALETTE.text, { isDashed: true });
          for (const end of bones) pen.ring(end);
        },
      };
    },
  } satisfies Partial<Panel>;
}

const modelOf = ({ squash }: Values) =>
  mat4.fromScaling(new Float64Array(16), [1, squash, 1]) as Float64Array;

const moved = (values: Values, direction: Vec3): Vec3 =>
  vec3.transformMat4(vector(), direction, modelOf(values)) as Vec3;

const normalOf = (values: Values, stored: Vec3, usesInverseTranspose: boolean): Vec3 =>
  usesInverseTranspose ? carryNormal(modelOf(values), stored) : unit(moved(values, stored));

/** In degrees, between the normal and the surface, halfway up the ball's side. */
function angleToSurface(values: Values, usesInverseTranspose: boolean): number {
  const alongSurface = moved(values, onBall(-Math.PI / 4));
  const normal = normalOf(values, onBall(Math.PI / 4), usesInverseTranspose);
  return vec3.angle(normal, alongSurface) / radians(1);
}

function ballPanel(values: Values, vertices: Float32Array, isRight: boolean): Panel<Values> {
  const verdict = isRight ? 'right' : 'wrong';
  return {
    caption: `Normals through ${isRight ? 'its inverse transpose' : "the model's matrix"}`,
    verdict,
    note: `halfway up, the normal is at ${fixed(angleToSurface(values, isRight), 1)}° to the surface`,
    space: 'linear',
    picture(room) {
      const { halfView, placeOf } = viewOf(room, [1.35, values.squash + 0.3]);
      const vertexUniforms = new NORMALS.Model().assign({
        model: modelOf(values),
        halfView,
        usesInverseTranspose: Number(isRight),
      });
      return {
        draws: [{ vertices, vertexShader: NORMALS, fragmentShader: LIT, vertexUniforms }],
        annotate(pen) {
          for (const stored of steps(32).map((share) => onBall(2 * Math.PI * share))) {
            const foot = moved(values, stored);
            const head = vec3.scaleAndAdd(vector(), foot, normalOf(values, stored, isRight), 0.2);
            pen.line([foot, head].map(placeOf), PALETTE[verdict], { width: 1.5 });
          }
        },
      };
    },
  };
}

export const skinningLab = defineLab({
  name: 'skinning',
  title: 'Skinning and normals',
  lesson: 'A vertex follows its bones by weight. A normal needs a matrix of its own.',
  explanation:
    "Linear-blend skinning moves a vertex by the weighted sum of its bones' matrices. Halfway " +
    'between two rotations that sum is no rotation, so a twisted joint collapses; glTF asks for ' +
    'it all the same, and rigs add bones to share the twist out. Blending the rotations keeps ' +
    'the volume. Below, a squashed ball: normals that are squashed with it lean the wrong way, ' +
    'and only the inverse transpose keeps them at right angles to the surface.',
  controls,

  numbers: (values) => [
    row('radius at the joint, matrices blended', radiiAtJoint(values).matrices),
    row('radius at the joint, rotations blended', radiiAtJoint(values).rotations),
    row("normal to surface, by the model's matrix", angleToSurface(values, false), 1, ' degrees'),
    row('normal to surface, by the inverse transpose', angleToSurface(values, true), 1, ' degrees'),
  ],

  panels(values) {
    const [arm, sphere, radii] = [tube(values), ball(), radiiAtJoint(values)];
    const noteOf = (radius: number) => `the joint keeps ${fixed(100 * radius, 0)}% of its radius`;
    return [
      [
        {
          caption: 'At rest: the weights as colour',
          note: 'blue and orange: the two bones',
          ...armPicture({ ...values, twist: 0, bend: 0 }, arm, false),
        },
        {
          caption: 'Matrices blended',
          verdict: 'wrong',
          note: noteOf(radii.matrices),
          ...armPicture(values, arm, false),
        },
        {
          caption: 'Rotations blended',
          verdict: 'right',
          note: noteOf(radii.rotations),
          ...armPicture(values, arm, true),
        },
      ],
      [ballPanel(values, sphere, false), ballPanel(values, sphere, true)],
    ];
  },
});
