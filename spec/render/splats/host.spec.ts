// The parts of the splat paths that run on the host.
import fc from 'fast-check';
import { Bins } from '../../../app/render/splats/bins.ts';
import { RadixSort } from '../../../app/render/splats/radix-sort.ts';
import { CULLED } from '../../../app/render/splats/sorter.ts';

test('the radix sort is a stable sort that drops culled keys', () => {
  const key = fc.oneof(fc.nat(2 ** 31 - 1), fc.nat(3), fc.constant(CULLED));
  fc.assert(
    fc.property(fc.array(key, { maxLength: 300, size: 'max' }), (keys) => {
      const order = new Int32Array(keys.length);
      const count = new RadixSort(keys.length).sort(Int32Array.from(keys), keys.length, order);
      const expected = [...keys.keys()]
        .filter((i) => keys[i] !== CULLED)
        .sort((a, b) => keys[a] - keys[b]);
      expect([...order.subarray(0, count)]).toEqual(expected);
    }),
  );
});

test('each bin lists exactly the splats whose ranges hold it, in order', () => {
  const span = (most) =>
    fc
      .tuple(fc.nat(most - 1), fc.nat(most - 1))
      .map(([a, b]) => [Math.min(a, b), Math.max(a, b) + 1]);
  fc.assert(
    fc.property(fc.array(fc.tuple(span(4), span(3)), { maxLength: 80, size: 'max' }), (spans) => {
      const ranges = new Int32Array(
        Uint16Array.from(spans.flatMap(([x, y]) => [x[0], y[0], x[1], y[1]])).buffer,
      );
      const order = Int32Array.from(spans.keys()).reverse();
      const bins = new Bins({ width: 97, height: 48 }, 1);
      const lists = new Int32Array(bins.measure([{ order, ranges }], 0, spans.length));
      bins.fill([{ order, ranges }], 0, spans.length, lists);
      const texels = new Uint32Array(4 * bins.count);
      const found = {};
      for (let i = 0, count = bins.describe(texels, 0); i < count; i++) {
        expect(texels[4 * i + 2] % 32).toBe(0);
        found[[texels[4 * i] & 0xffff, texels[4 * i] >> 16]] = [
          ...lists.subarray(texels[4 * i + 2], texels[4 * i + 3]),
        ];
      }
      const expected = {};
      for (const slot of order) {
        const [[left, right], [top, bottom]] = spans[slot];
        for (let x = left; x < right; x++)
          for (let y = top; y < bottom; y++) (expected[[x, y]] ??= []).push(slot);
      }
      expect(found).toEqual(expected);
    }),
  );
});
