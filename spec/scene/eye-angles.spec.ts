import fc from 'fast-check';
import { cant, frustum, outwards } from '../../app/scene/eye-angles.ts';
import { headsetNamed, HEADSETS } from '../../app/scene/headsets.ts';

const read = (kind, text) => (kind.allows(kind.parse(text)) ? kind.parse(text) : undefined);

test.each([
  ['54,40,44,55', [54, 40, 44, 55]],
  ['-54, 40, 44, -55', [54, 40, 44, 55]],
  ['-40,54,55,-44', [40, 54, 55, 44]],
  ['-0.9425,0.6981,0.7679,-0.9599 RAD', [54, 40, 44, 55]],
  ['-10,50,40,40', [-10, 50, 40, 40]],
  ['1,1,1,1deg', [1, 1, 1, 1]],
])('--eye-fov %s', (text, expected) =>
  expect(outwards(read(frustum, text))).toEqual(expected.map((each) => expect.closeTo(each, 1))),
);

test.each([
  '-0.94,0.7,0.77,-0.96',
  '1.38,0.84,0.97,1.43',
  '54,40,44,55rad',
  '1rad,1deg,1,1',
  '54,40,44',
  '90,1,1,1',
  '-50,40,44,55',
  '',
])('--eye-fov "%s" is refused', (text) => expect(read(frustum, text)).toBeUndefined());

test('a cant that may be in radians needs its unit', () => {
  const texts = ['5', '0', '0.0873', '0.0873rad', '0.2deg', '1,2'];
  expect(texts.map((text) => read(cant, text))).toEqual([
    5,
    0,
    undefined,
    expect.closeTo(5, 2),
    0.2,
    undefined,
  ]);
});

test('angles are read back as they are written, and no text throws', () => {
  const angle = fc.integer({ min: 1, max: 8900 }).map((each) => each / 100);
  const small = fc.integer({ min: 1, max: 199 }).map((each) => each / 100);
  const four = (each) => fc.tuple(each, each, each, each);
  fc.assert(
    fc.property(fc.oneof(four(angle), four(small)), fc.string(), (angles, text) => {
      expect(read(frustum, frustum.words(angles)[0])).toEqual(angles);
      expect(read(frustum, text) ?? []).toBeInstanceOf(Array);
    }),
    { seed: 1 },
  );
});

test("a preset has its runtime's angles", () => {
  expect(HEADSETS[headsetNamed('Quest 3')].angles).toEqual([[54, 40, 44, 55]]);
  expect(HEADSETS.index).toMatchObject({ cant: 5, angles: { length: 2 } });
});
