// The parts of the splat paths that run on the host, alone and on several threads.
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { Scope } from '../../../app/core/scope.ts';
import { Bins } from '../../../app/render/splats/host/bins.ts';
import { WorkerPool } from '../../../app/render/splats/host/worker-pool.ts';
import { CULLED, RadixSort } from '../../../app/render/splats/host/radix-sort.ts';

const MANY = 10_000_000;

async function crewOf(scope, threads) {
  const pool = new WorkerPool(scope, threads);
  for (pool.plan(MANY); pool.shares < threads; pool.plan(MANY)) await setTimeout(5);
  return pool;
}

let scope;
beforeEach(() => (scope = new Scope('test')));
afterEach(() => scope.close());

describe.each([1, 2, 5])('on %i threads', (threads) => {
  test('the radix sort is a stable sort that drops culled keys', async () => {
    const pool = await crewOf(scope, threads);
    const key = fc.oneof(fc.nat(2 ** 31 - 1), fc.nat(3), fc.constant(CULLED));
    fc.assert(
      fc.property(fc.array(key, { maxLength: 300, size: 'max' }), (keys) => {
        const order = new Int32Array(keys.length);
        const radix = new RadixSort(pool, keys.length);
        const count = radix.sort(Int32Array.from(keys), keys.length, order);
        const expected = [...keys.keys()]
          .filter((i) => keys[i] !== CULLED)
          .sort((a, b) => keys[a] - keys[b]);
        expect([...order.subarray(0, count)]).toEqual(expected);
      }),
    );
  });

  test("each bin lists exactly the splats whose ranges hold it, in its view's order", async () => {
    const pool = await crewOf(scope, threads);
    const span = (most) =>
      fc
        .tuple(fc.nat(most - 1), fc.nat(most - 1))
        .map(([a, b]) => [Math.min(a, b), Math.max(a, b) + 1]);
    const box = fc.tuple(span(4), span(3));
    const pairs = fc.array(fc.tuple(box, box), { maxLength: 80, size: 'max' });
    fc.assert(
      fc.property(pairs, fc.boolean(), (splats, sharesOrder) => {
        const slots = splats.length;
        const boxes = [0, 1].flatMap((view) => splats.map((each) => each[view]));
        const ranges = new Int32Array(
          Uint16Array.from(boxes.flatMap(([x, y]) => [x[0], y[0], x[1], y[1]])).buffer,
        );
        const orders = [[...splats.keys()].reverse(), [...splats.keys()]];
        const order = Int32Array.from(orders.flat());
        const bins = new Bins(pool, { width: 97, height: 48 }, { order, ranges, slots, views: 2 });
        const lists = new Int32Array(bins.measure(0, slots, sharesOrder));
        bins.fill(lists);
        const texels = new Uint32Array(4 * bins.count);
        const found = {};
        for (
          let i = 0, count = bins.describe(texels, 0, { x: 0, y: 0, width: 97, height: 48 });
          i < count;
          i++
        ) {
          const [place, view, start, end] = texels.subarray(4 * i);
          expect(start % 32).toBe(0);
          found[[view, place & 0xffff, place >> 16]] = [...lists.subarray(start, end)];
        }
        const expected = {};
        for (const view of [0, 1]) {
          for (const slot of orders[sharesOrder ? 0 : view]) {
            const [[left, right], [top, bottom]] = splats[slot][view];
            for (let x = left; x < right; x++)
              for (let y = top; y < bottom; y++)
                (expected[[view, x, y]] ??= []).push(view * slots + slot);
          }
        }
        expect(found).toEqual(expected);
      }),
    );
  });
});

test('neither one frame nor a small scene starts a thread', async () => {
  const [once, small] = [new WorkerPool(scope, 4), new WorkerPool(scope, 4)];
  once.plan(MANY);
  for (let frame = 0; frame < 3; frame++) small.plan(1000);
  expect([once.workers, small.workers]).toEqual([[], []]);
});

test('a failure on a worker is thrown, and does not hang', async () => {
  const pool = await crewOf(scope, 2);
  expect(() => pool.run(function unlisted() {}, {})).toThrow('unlisted failed on a thread');
});
