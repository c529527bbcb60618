// The dome's closed forms, against sums over the directions that they stand for.
import { dome, grazingWeight } from '../../app/reference/lighting.ts';
import { wordContribution } from '../../app/reference/wording.ts';
import { DOME } from '../../app/scene/mesh-lighting.ts';
import { closeTo, explain, HEAD_ON, meshOf, square } from './support.ts';

const COUNT = 20_000;

/** Calls `visit` with points that fill the unit square evenly, the second as an angle. */
function meanOver(visit) {
  let sum = 0;
  for (let i = 0; i < COUNT; i++) sum += visit((i + 0.5) / COUNT, 2 * Math.PI * i * 0.6180339887);
  return sum / COUNT;
}

test.each([-1, -0.5, 0.1, 0.8])(
  'matt paint that faces a height of %d gathers the dome',
  (height) => {
    const gathered = meanOver((share, angle) => {
      const y =
        Math.sqrt(1 - share) * height + Math.sqrt(share * (1 - height ** 2)) * Math.cos(angle);
      return (y > 0 ? DOME.sky[0] : DOME.ground[0]) - DOME.haze * y;
    });
    expect(dome(height, 1)[0]).toBeCloseTo(gathered, 3);
  },
);

test("the grazing weight is within 0.06 of Schlick's, averaged over glTF's specular lobe", () => {
  for (const roughness of [0.05, 0.25, 0.5, 1]) {
    for (const nv of [0.05, 0.2, 0.5, 1]) {
      const [a2, across] = [roughness ** 4, Math.sqrt(1 - nv ** 2)];
      const root = (cosine) => Math.sqrt(a2 + (1 - a2) * cosine ** 2);
      // Halfway vectors are drawn from GGX's distribution.
      const integral = (power) =>
        meanOver((share, angle) => {
          const nh = Math.sqrt((1 - share) / (1 + (a2 - 1) * share));
          const vh = across * Math.sqrt(1 - nh ** 2) * Math.cos(angle) + nv * nh;
          const nl = 2 * vh * nh - nv;
          return nl > 0 ? ((1 - vh) ** power * nl * vh) / nh / (nl * root(nv) + nv * root(nl)) : 0;
        });
      const fitted = grazingWeight({ roughness, normal: [0, 0, 1], toEye: [across, 0, nv] });
      expect(Math.abs(fitted - integral(5) / integral(0))).toBeLessThan(0.06);
    }
  }
});

test("the probe's terms add up to the colour, and each is put into words", () => {
  const finish = { colour: [0.4, 0.3, 0.2, 1], roughness: 0.5, metallic: 0.5, transmission: 0.5 };
  const scene = meshOf(square(2, { ...finish, isUnlit: false, emissive: [0.1, 0, 0] }));
  const [glass] = explain(scene, HEAD_ON, 22, 19).contributions;
  const sum = (k) =>
    glass.lights.reduce((all, each) => all + each.diffuse[k] + each.specular[k], glass.emission[k]);
  expect(glass.linear).toEqual(closeTo([sum(0), sum(1), sum(2), 1]));
  expect(Object.fromEntries(wordContribution(glass).rows)).toMatchObject({
    'in samples': '0, 1, 2, 3',
    'metal, roughness': '0.500, 0.500',
    'dome, diffuse': expect.any(String),
    'dome, specular': expect.any(String),
    emission: '0.100, 0.000, 0.000',
    'glass passes': '9.6%, 7.2%, 4.8%',
  });
});
