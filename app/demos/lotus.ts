// What the koi swim round: a lotus on its stem, over a glazed dish.
import { clamp } from '../core/geometry.ts';
import { DEFAULT_MATERIAL, DEFAULT_SAMPLER, type Geometry, type Material } from '../scene/mesh.ts';
import { mix, speckle } from './noise.ts';
import { blend, lathe, paint, surface, type Paint, type Shape } from './surface.ts';

const TURN = 2 * Math.PI;

const painted = (
  side: number,
  at: (u: number, v: number) => Paint,
  roughness: number,
): Material => ({
  ...DEFAULT_MATERIAL,
  texture: {
    image: paint(side, side, at),
    sampler: { ...DEFAULT_SAMPLER, addressU: 'clamp', addressV: 'clamp' },
  },
  roughness,
  isDoubleSided: true,
});

const DISH_RADIUS = 1.3;

/** From the middle outwards, over a rolled lip, and back underneath. */
function dishProfile(v: number): [radius: number, height: number] {
  const inside = (share: number): number => 0.2 * share ** 5;
  if (v < 0.6) return [(DISH_RADIUS * v) / 0.6, inside(v / 0.6)];
  if (v < 0.8) {
    const angle = -0.6 + (Math.PI * (v - 0.6)) / 0.2;
    const [across, up] = [Math.sin(angle) - Math.sin(-0.6), Math.cos(angle) - Math.cos(-0.6)];
    return [DISH_RADIUS + 0.035 * across, inside(1) + 0.035 * up];
  }
  const share = (1 - v) / 0.2;
  return [(DISH_RADIUS + 0.04) * share, inside(share) - 0.058];
}

/** Rings of overlapping waves, in blue and gold. The image is laid on from above. */
function glaze(u: number, v: number): Paint {
  const [x, z] = [2 * u - 1, 2 * v - 1];
  const radius = Math.hypot(x, z);
  const gold = [222, 184, 108];
  const water = blend([20, 104, 122], [12, 38, 84], radius);

  const rings = 9 * radius;
  const waveIn = (ring: number): number => {
    const across = ((Math.atan2(z, x) / TURN + 1) * 22 + ring / 2) % 1;
    return Math.hypot(2 * across - 1, (rings - ring) / 1.15);
  };
  const inner = waveIn(Math.floor(rings) - 1);
  const wave = inner < 1 ? inner : waveIn(Math.floor(rings));
  const line = clamp(1.2 - 7 * Math.abs(((3 * wave + 0.5) % 1) - 0.5), 0, 1) * Number(wave < 1.1);
  const pattern = blend(water, [110, 178, 188], 0.6 * line * clamp(5 * (radius - 0.25), 0, 1));
  const band = Math.max(200 * (radius - 0.955), 1.5 - 250 * Math.abs(radius - 0.9));
  return blend(pattern, gold, band);
}

function dish(): Geometry {
  const geometry = surface(lathe(dishProfile), 96, 50);
  const acrossDish = (value: number): number => 0.5 + value / (2 * DISH_RADIUS + 0.1);
  return { ...geometry, uvs: geometry.positions.filter((_, i) => i % 3 !== 1).map(acrossDish) };
}

/** A cupped petal that starts at the origin and grows up the Y axis, curling towards -Z. */
const petal: Shape = (u, v) => {
  const across = (2 * u - 1) * 0.3 * Math.sin(Math.PI * v ** 1.15) ** 0.8;
  return [across, v, 0.3 * Math.sin(0.85 * Math.PI * v) - 1.5 * across ** 2];
};

const petalColour = (u: number, v: number): Paint =>
  blend([255, 244, 226], [240, 96, 150], 1.15 * v ** 1.6 + 0.07 * Math.cos(15 * TURN * u));

export const petalPart = () => ({
  geometry: surface(petal, 10, 16),
  material: { ...painted(128, petalColour, 0.8), emissive: [0.2, 0.08, 0.09] } as Material,
});

const leaf =
  (x: number, height: number, z: number, size: number): Shape =>
  (u, v) => {
    const angle = TURN * (0.02 + 0.96 * u) + 9 * x;
    const lift = size * v * v * (0.16 + 0.05 * Math.sin(7 * angle));
    return [x + size * v * Math.sin(angle), height + lift, z + size * v * Math.cos(angle)];
  };

function leafColour(u: number, v: number): Paint {
  const green = blend(
    [112, 172, 84],
    [36, 112, 66],
    v + 0.4 * (speckle(Math.floor(16 * u), 0) - 0.5) * v,
  );
  const fromVein = v * Math.abs(((16 * u + 0.5) % 1) - 0.5);
  return blend(green, [168, 206, 120], 0.7 - 22 * fromVein);
}

/** From the middle of the dish, leaning out to a point. */
const stem =
  (x: number, height: number, z: number): Shape =>
  (u, v) => {
    const [across, up, deep] = lathe((down) => [mix(0.012, 0.018, down), height * (1 - down)])(
      u,
      v,
    );
    const lean = Math.sin((Math.PI / 2) * (1 - v));
    return [across + x * lean, up, deep + z * lean];
  };

export const FLOWER_HEIGHT = 1.4;

const LEAVES = [
  [0.42, 1.02, -0.05, 0.34],
  [-0.3, 0.8, 0.2, 0.3],
  [-0.08, 0.5, -0.34, 0.26],
] as const;

const seedHead = lathe((v) => [
  0.075 * Math.sin(Math.PI * v ** 0.7) ** 0.5,
  FLOWER_HEIGHT + 0.07 + 0.07 * Math.cos(Math.PI * v),
]);

/** All that stands still. */
export function stillParts(): { geometry: Geometry; material: Material }[] {
  const foliage = painted(256, leafColour, 0.5);
  const stalk: Material = { ...DEFAULT_MATERIAL, colour: [0.1, 0.3, 0.07, 1] };
  const pollen: Material = { ...DEFAULT_MATERIAL, colour: [1, 0.62, 0.06, 1] };
  return [
    { geometry: dish(), material: painted(512, glaze, 0.36) },
    { geometry: surface(seedHead, 20, 12), material: pollen },
    { geometry: surface(stem(0, FLOWER_HEIGHT, 0), 8, 1), material: stalk },
    ...LEAVES.flatMap(([x, height, z, size]) => [
      { geometry: surface(leaf(x, height, z, size), 56, 6), material: foliage },
      { geometry: surface(stem(x, height - 0.003, z), 8, 12), material: stalk },
    ]),
  ];
}
