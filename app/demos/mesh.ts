// Koi that swim through the air round a lotus: skins, textures, blended fins and animation.
import { quat } from 'gl-matrix';
import { radians, type Vec3 } from '../core/geometry.ts';
import { assembleMesh } from '../scene/mesh-assembly.ts';
import {
  DEFAULT_NODE,
  type Channel,
  type Joint,
  type MeshNode,
  type MeshScene,
  type Part,
} from '../scene/mesh.ts';
import { BONE, inverseBindOf, JOINTS, koiParts, type Markings } from './koi.ts';
import { FLOWER_HEIGHT, petalPart, stillParts } from './lotus.ts';

const SECONDS = 12;
const KEYS = 192;
const TURN = 2 * Math.PI;

type Transform = Pick<MeshNode, 'translation' | 'rotation'>;

/** A heading about Y, after a pitch about X. */
function facing(heading: number, pitch: number): MeshNode['rotation'] {
  const rotation: [number, number, number, number] = [0, 0, 0, 1];
  quat.rotateX(rotation, quat.rotateY(rotation, rotation, heading), pitch);
  return rotation;
}

class Rig {
  readonly nodes: MeshNode[] = [DEFAULT_NODE];
  readonly channels: Channel[] = [];
  readonly skins: Joint[][] = [];
  readonly parts: Part[] = [];

  /** Adds a node that follows `motion`, whose argument goes once from 0 to 1. It rests at 0. */
  animate(motion: (phase: number) => Transform, size = 1, parent?: number): number {
    const times = Float32Array.from({ length: KEYS + 1 }, (_, key) => (key * SECONDS) / KEYS);
    const keys = Array.from(times, (seconds) => motion(seconds / SECONDS));
    const node =
      this.nodes.push({ ...DEFAULT_NODE, ...keys[0], scale: [size, size, size], parent }) - 1;
    for (const property of ['translation', 'rotation'] as const) {
      const values = Float32Array.from(keys.flatMap((key) => key[property]));
      this.channels.push({ node, property, interpolation: 'linear', times, values });
    }
    return node;
  }
}

interface Swimmer extends Markings {
  readonly size: number;
  readonly radius: number;
  readonly height: number;
  /** Its place on the circle at the start, in degrees. */
  readonly start: number;
}

const [CREAM, RED, INK] = [
  [250, 244, 232],
  [232, 62, 24],
  [30, 28, 36],
];

const SWIMMERS: readonly Swimmer[] = [
  { ground: CREAM, patches: RED, seed: 3, size: 1.25, radius: 1.0, height: 0.56, start: 70 },
  {
    ground: [255, 206, 84],
    patches: [250, 138, 26],
    seed: 8,
    size: 1.05,
    radius: 1.05,
    height: 1.0,
    start: 196,
  },
  {
    ground: CREAM,
    patches: RED,
    spots: INK,
    seed: 14,
    size: 1.1,
    radius: 1.1,
    height: 1.2,
    start: 284,
  },
];

const STROKES = 8;

function addKoi(rig: Rig, swimmer: Swimmer): void {
  const { size, radius, height, start } = swimmer;
  const head = (phase: number): Transform => {
    const angle = radians(start) + TURN * phase;
    const bob = 2 * TURN * phase + start;
    return {
      translation: [
        radius * Math.sin(angle),
        height + 0.07 * Math.sin(bob),
        radius * Math.cos(angle),
      ],
      rotation: facing(angle + TURN / 4 - 0.1, -0.06 * Math.cos(bob)),
    };
  };
  // The spine curves with the circle, and a wave that grows as it goes runs down it.
  const vertebra =
    (joint: number) =>
    (phase: number): Transform => {
      const wave = (0.04 + 0.035 * joint) * Math.sin(STROKES * TURN * phase + start - 0.85 * joint);
      return { translation: [0, 0, -BONE], rotation: facing(wave - (BONE * size) / radius, 0) };
    };

  const spine = [rig.animate(head, size)];
  for (let joint = 1; joint < JOINTS; joint++) {
    spine.push(rig.animate(vertebra(joint), 1, spine[joint - 1]));
  }
  const joints = spine.map((node, joint) => ({ node, inverseBind: inverseBindOf(joint) }));
  const skin = rig.skins.push(joints) - 1;
  rig.parts.push(...koiParts(swimmer).map((part) => ({ ...part, node: spine[0], skin })));
}

const WHORLS = [
  { petals: 6, size: 0.37, lean: 14 },
  { petals: 8, size: 0.44, lean: 38 },
  { petals: 8, size: 0.5, lean: 66 },
];

/** One geometry, shown by a node for each petal. The flower opens and closes a little. */
function addFlower(rig: Rig): void {
  const part = petalPart();
  const translation: Vec3 = [0, FLOWER_HEIGHT, 0];
  WHORLS.forEach(({ petals, size, lean }, whorl) => {
    for (let i = 0; i < petals; i++) {
      const heading = (TURN * (i + whorl / 2)) / petals;
      const motion = (phase: number): Transform => ({
        translation,
        rotation: facing(heading, radians(lean + 7 * Math.cos(TURN * phase + whorl))),
      });
      rig.parts.push({ ...part, node: rig.animate(motion, size) });
    }
  });
}

export function meshDemo(): MeshScene {
  const rig = new Rig();
  rig.parts.push(...stillParts().map((part) => ({ ...part, node: 0 })));
  addFlower(rig);
  for (const swimmer of SWIMMERS) addKoi(rig, swimmer);
  return assembleMesh(rig);
}
