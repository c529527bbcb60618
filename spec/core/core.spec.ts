import fc from 'fast-check';
import { lookAt, pointAt, project } from '../../app/core/camera.ts';
import { fromHalf, toHalf } from '../../app/core/half.ts';
import { Scope } from '../../app/core/scope.ts';
import { printable, wrapText } from '../../app/core/text.ts';
import { expectNear } from '../support/draw.ts';

test('a scope frees in reverse, children too, even past a failure', async () => {
  const freed = [];
  const scope = new Scope('outer');
  const own = (owner, name) => owner.defer(name, () => freed.push(name));
  own(scope, 'first');
  own(scope.child('inner'), 'second');
  await expect(
    scope.build('failing', (inner) => (own(inner, 'brief'), Promise.reject(new Error('no')))),
  ).rejects.toThrow('no');
  scope.defer('stuck', () => {
    throw new Error('stuck');
  });
  own(scope, 'last');
  expect(scope.labels()).toEqual(['first', 'second', 'stuck', 'last']);
  expect(() => scope.close()).toThrow('stuck');
  expect(freed).toEqual(['brief', 'last', 'second', 'first']);
});

test('every finite half survives a round trip, and others round to the nearest', () => {
  expect([0x3c00, 0xc000, 0x0001, 0x7bff].map(fromHalf)).toEqual([1, -2, 2 ** -24, 65504]);
  expect(
    Array.from({ length: 0x7c00 }, (_, bits) => bits).filter(
      (bits) => toHalf(fromHalf(bits)) !== bits,
    ),
  ).toEqual([]);
  expect([1 + 0.6 / 1024, 1e9].map(toHalf)).toEqual([0x3c01, 0x7bff]);
});

test('a camera is right-handed, with y down the picture', () => {
  const size = { width: 200, height: 100 };
  const camera = lookAt({ eye: [0, 0, 5], target: [0, 0, 0], up: [0, 1, 0], fov: 90 }, size, 0.1);
  expectNear(project(camera, size, [1, 2, 0]), [110, 30, 5], 1e-9);
  expectNear(pointAt(camera, size, 110, 30, 5), [1, 2, 0], 1e-9);
});

test('text from files cannot steer a terminal', () => {
  expect(printable('a\x1b[2J\n\x9b\u202eé')).toBe('a\\u001b[2J\\u000a\\u009b\\u202eé');
});

test('wrapping loses no letter, and passes no width', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'abc  \n'), size: 'large' }),
      fc.integer({ min: 1, max: 12 }),
      (text, width) => {
        const lines = wrapText(text, width, ({ length }) => length);
        expect(lines.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
        expect(lines.filter((line) => line.length > width)).toEqual([]);
      },
    ),
  );
});
