import { toHalf } from '../../../app/core/half.ts';
import { SH_C0 } from '../../../app/scene/splats.ts';
import { fileWith } from '../../support/files.ts';
import { bytesOf, expectClose, openBytes } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';

const STORED = Array.from({ length: 24 }, (_, i) => (i - 12) / 16);

/** Two sections, each of three splats and room for a fourth, in one full and one partial bucket. */
function ksplat(level) {
  const reals = (values) => (level ? Uint16Array.from(values, toHalf) : Float32Array.from(values));
  const record = (x, centre) =>
    bytesOf(
      level ? Uint16Array.of(1000 + (x - centre) * 100, 1000, 900) : reals([x, 5, 5]),
      reals([0.5, 1, 2, 3, 0, 4, 0]),
      Uint8Array.of(255, 0, 51, 102),
      level < 2 ? reals(STORED) : Uint8Array.from(STORED, (value) => value * 16 + 12),
    );
  const header = Buffer.alloc(4096);
  header.set(bytesOf(Uint32Array.of(0x100, 2, 2, 8, 6, level)));
  header.set(bytesOf(Float32Array.of(-0.75, 243 / 16)), 36);
  const sectionHeader = Buffer.alloc(1024);
  const buckets = level ? [12, 1000, 0, 1, 1] : [0, 0, 0, 0, 0];
  sectionHeader.set(
    bytesOf(
      Uint32Array.of(3, 4, 2, level ? 2 : 0),
      Float32Array.of(20),
      Uint32Array.of(...buckets, 2),
    ),
  );
  const section = bytesOf(
    level ? bytesOf(Uint32Array.of(1), Float32Array.of(10, 5, 6, -20, 5, 6)) : '',
    ...[record(11, 10), record(8, 10), record(-21, -20), record(0, 0)],
  );
  return bytesOf(header, sectionHeader, sectionHeader, section, section);
}

describe.each([0, 1, 2])('compression level %d', (level) => {
  test('unpacks each field', async () => {
    const { scene } = await openBytes('a.ksplat', ksplat(level));
    expectClose(
      scene.positions,
      [11, 8, -21, 11, 8, -21].flatMap((x) => [x, 5, 5]),
    );
    expectClose(
      [...scene.scales.slice(-3), ...scene.rotations.slice(-4)],
      [0.5, 1, 2, 0, 0.8, 0, 0.6],
    );
    expectClose(scene.opacities, Array(6).fill(0.4));
    const order = [
      0, 3, 6, 1, 4, 7, 2, 5, 8, 9, 14, 19, 10, 15, 20, 11, 16, 21, 12, 17, 22, 13, 18, 23,
    ];
    const base = [0.5, -0.5, -0.3].map((value) => value / SH_C0);
    expectClose(scene.harmonics.slice(-27), [...base, ...order.map((i) => STORED[i])]);
  });

  test('survives damage', () => fuzz(fileWith('a.ksplat', ''), ksplat(level)));
});

test('survives any extreme value in the header of a section', async () => {
  for (let at = 4096; at < 4096 + 44; at += 4) {
    for (const value of [0, 0x7fffffff, 0xffffffff]) {
      const bytes = ksplat(1);
      bytes.writeUInt32LE(value, at);
      const status = await openBytes('a.ksplat', bytes).then(
        () => 1,
        (error) => error.exitStatus,
      );
      expect([at, value, status]).toEqual([at, value, 1]);
    }
  }
});
