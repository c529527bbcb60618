// A cherry tree on a floating island, with its light painted in as a scan's would be.
import { vec3 } from 'gl-matrix';
import { clamp, vector, type Vec3 } from '../core/geometry.ts';
import { seededRandom } from '../core/random.ts';
import { mapAxes } from '../scene/positions.ts';
import type { SplatScene } from '../scene/splats.ts';
import { mix, noise } from './noise.ts';
import { SplatBrush } from './splat-brush.ts';

const UP: Vec3 = [0, 1, 0];
const SUN = vec3.normalize(vector(), [-0.45, 0.75, 0.5]);
const POND = { x: 0.62, z: 0.42, radius: 0.36 };
const CROWN: Vec3 = [-0.2, 1.05, -0.1];

const blend = (a: Vec3, b: Vec3, share: number): Vec3 =>
  mapAxes((k) => mix(a[k], b[k], clamp(share, 0, 1)));
const along = (from: Vec3, way: Vec3, distance: number): Vec3 =>
  mapAxes((k) => from[k] + way[k] * distance);
const unit = (way: Vec3): Vec3 => vec3.normalize(vector(), way) as Vec3;

/** Warm in the sun and cool in the shade. */
function lit(colour: Vec3, sunShare: number): Vec3 {
  const light = blend([0.36, 0.38, 0.55], [1.1, 1.04, 0.95], sunShare);
  return mapAxes((k) => colour[k] * light[k]);
}

const facingSun = (normal: Vec3): number => 0.45 + 0.55 * vec3.dot(normal, SUN);
const shoreAt = (angle: number): number =>
  1.05 + 0.55 * noise(2 + Math.cos(angle), 2 + Math.sin(angle));
const fromPond = (x: number, z: number): number =>
  Math.hypot(x - POND.x, z - POND.z) / POND.radius + 0.4 * noise(4 * x, 4 * z, 9) - 0.2;
const groundAt = (x: number, z: number): number =>
  clamp(fromPond(x, z) - 1, 0, 1) *
  (0.08 * noise(2 * x, 2 * z, 3) + 0.14 * Math.exp(-3 * ((x + 0.3) ** 2 + z * z)));

class Painter {
  readonly brush = new SplatBrush(100_000);
  private readonly random = seededRandom(11);
  private readonly boughs: Vec3[] = [];

  private anyWay(): Vec3 {
    const [y, angle] = [2 * this.random() - 1, 2 * Math.PI * this.random()];
    const ring = Math.sqrt(1 - y * y);
    return [ring * Math.cos(angle), y, ring * Math.sin(angle)];
  }

  /** How much sun reaches a point past the clumps of blossom. */
  private sunAt(point: Vec3): number {
    let light = 1;
    for (const bough of this.boughs) {
      const [x, y, z] = [bough[0] - point[0], bough[1] - point[1], bough[2] - point[2]];
      const ahead = x * SUN[0] + y * SUN[1] + z * SUN[2];
      if (ahead > 0.1 && x * x + y * y + z * z - ahead * ahead < 0.014) light *= 0.72;
    }
    return light;
  }

  branch(from: Vec3, way: Vec3, length: number, girth: number, forks: number): void {
    const steps = Math.ceil(length / 0.02);
    for (let step = 0; step < steps; step++) {
      way = unit(along(way, this.anyWay(), 0.13));
      from = along(from, way, length / steps);
      const radius = girth * mix(1, 0.66, step / steps);
      for (let i = 0; i < 1 + 330 * radius; i++) {
        const normal = unit(vec3.cross(vector(), way, this.anyWay()) as Vec3);
        const bark = blend([0.24, 0.15, 0.12], [0.5, 0.36, 0.28], this.random());
        const width = Math.min(radius, 0.008);
        this.brush.dab(
          along(from, normal, radius),
          way,
          0.02,
          width,
          lit(bark, facingSun(normal)),
          0.95,
        );
      }
    }
    if (forks < 2) this.boughs.push(from);
    const turn = 2 * Math.PI * this.random();
    for (let i = 0; forks > 0 && i < 3; i++) {
      const angle = turn + (2 * Math.PI * i) / 3;
      const next = unit(along(way, [Math.cos(angle), 0.08, Math.sin(angle)], 0.85));
      this.branch(from, next, length * mix(0.6, 0.8, this.random()), girth * 0.58, forks - 1);
    }
  }

  blossom(): void {
    for (const bough of this.boughs) {
      const sun = 0.45 + 0.55 * this.sunAt(bough);
      for (let i = 0; i < 230; i++) {
        const way = this.anyWay();
        const at = along(bough, [way[0], 0.6 * way[1], way[2]], 0.15 * this.random() ** 0.45);
        const petal = blend([0.98, 0.5, 0.66], [1, 0.9, 0.92], this.random() * 0.7 + 0.3 * way[1]);
        const colour = lit(petal, 0.2 + sun * facingSun(way));
        this.brush.dab(at, this.anyWay(), 0.002, 0.0085, colour, 0.9);
      }
    }
    for (let i = 0; i < 220; i++) {
      const fall = this.random();
      const at = along(
        along(CROWN, [1.2, -1, 0.3], fall),
        this.anyWay(),
        0.55 * this.random() ** 0.4,
      );
      if (at[1] > 0.1) this.brush.dab(at, this.anyWay(), 0.001, 0.006, [1, 0.76, 0.83], 0.9);
    }
  }

  meadow(): void {
    const count = 26_000;
    for (let i = 0; i < count; i++) {
      // The golden angle spreads points evenly over a disc.
      const angle = i * Math.PI * (3 - Math.sqrt(5));
      const radius = Math.sqrt(i / count) * shoreAt(angle);
      const [x, z] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      const at: Vec3 = [x, groundAt(x, z), z];
      const sun = 0.12 + 0.88 * this.sunAt(at);
      if (fromPond(x, z) < 1) {
        const ripple = 0.12 * Math.sin(26 * fromPond(x, z));
        const water = blend([0.1, 0.38, 0.6], [0.5, 0.85, 0.88], fromPond(x, z) ** 3 + ripple);
        this.brush.dab(at, UP, 0.001, 0.011, lit(water, sun), 0.9);
        continue;
      }
      const grass = blend(
        [0.16, 0.42, 0.17],
        [0.62, 0.76, 0.26],
        noise(3 * x, 3 * z, 5) + 0.4 * this.random() - 0.2,
      );
      if (i % 2) this.brush.dab(at, UP, 0.002, 0.016, lit(grass, 0.7 * sun), 0.95);
      else
        this.brush.dab(
          along(at, UP, 0.015),
          along(UP, this.anyWay(), 0.45),
          0.016,
          0.0028,
          lit(grass, sun),
          0.95,
        );
      if (this.random() < 0.12 * noise(5 * x, 5 * z, 7) ** 4 + 0.05 * (1 - sun)) {
        const flower =
          sun < 0.7
            ? blend([1, 0.65, 0.75], [1, 0.85, 0.9], this.random())
            : blend([1, 0.85, 0.3], [1, 1, 1], this.random());
        this.brush.dab(along(at, UP, 0.04), UP, 0.003, 0.006, lit(flower, 0.4 + sun), 1);
      }
    }
  }

  cliffs(): void {
    const surface = (angle: number, depth: number): Vec3 => {
      const crag = noise(
        9 + 3.5 * Math.cos(angle) + depth,
        9 + 3.5 * Math.sin(angle) + 2.5 * depth,
        1,
      );
      const radius =
        shoreAt(angle) * (1 - depth) ** 0.7 * mix(1, 0.55 + 0.8 * crag, Math.min(1, 7 * depth));
      const [x, z] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      return [x, groundAt(x, z) * (1 - depth) ** 8 - 0.02 - 1.45 * depth, z];
    };
    for (let i = 0; i < 24_000; i++) {
      const [angle, depth] = [2 * Math.PI * this.random(), 0.99 * (1 - Math.sqrt(this.random()))];
      const at = surface(angle, depth);
      const [round, down] = [surface(angle + 0.005, depth), surface(angle, depth + 0.005)].map(
        (next) => along(next, at, -1),
      );
      const normal = unit(vec3.cross(vector(), round, down) as Vec3);
      const rock = blend(
        [0.5, 0.36, 0.3],
        [0.82, 0.68, 0.56],
        noise(angle, 16 * depth, 4) + 0.2 * this.random(),
      );
      const colour = depth < 0.05 * noise(9 * angle, 0) ? ([0.24, 0.46, 0.17] as Vec3) : rock;
      this.brush.dab(
        at,
        normal,
        0.003,
        0.017,
        lit(colour, facingSun(normal) + 0.2 - 0.4 * depth),
        0.97,
      );
    }
  }

  stones(): void {
    for (let stone = 0; stone < 17; stone++) {
      const angle = 2.2 + stone * 0.25;
      const [x, z] = [
        POND.x + 1.1 * POND.radius * Math.cos(angle),
        POND.z + 1.1 * POND.radius * Math.sin(angle),
      ];
      const size = 0.03 + 0.05 * this.random() ** 2;
      for (let i = 0; i < 4000 * size; i++) {
        const way = this.anyWay();
        const at = along([x, 0.02, z], [way[0], 0.7 * way[1], way[2]], size);
        this.brush.dab(
          at,
          way,
          0.002,
          0.01,
          lit([0.72, 0.72, 0.7], facingSun(way) * this.sunAt(at)),
          1,
        );
      }
    }
  }

  fireflies(): void {
    for (let i = 0; i < 26; i++) {
      const way = this.anyWay();
      const at: Vec3 = [1.35 * way[0], 0.2 + 0.35 * Math.abs(way[1]), 1.35 * way[2]];
      this.brush.dab(at, UP, 0.022, 0.022, [1, 0.75, 0.3], 0.3);
      this.brush.dab(at, UP, 0.005, 0.005, [1.3, 1.2, 0.8], 1);
    }
  }
}

export function blossomIsland(): SplatScene {
  const painter = new Painter();
  painter.branch([-0.3, 0.1, -0.05], [0.1, 1, 0], 0.46, 0.085, 4);
  painter.blossom();
  painter.meadow();
  painter.cliffs();
  painter.stones();
  painter.fireflies();
  return painter.brush.scene;
}
