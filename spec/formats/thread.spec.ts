import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { openScene } from '../../app/formats/open.ts';
import { openerUntil } from '../../app/formats/thread/open.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { movingParams, npz } from '../support/npz.ts';
import { ply, splatRow } from '../support/ply.ts';
import { folderOf, mapOf, randomCells, tmx } from './tiled/support.ts';

let lifetime;
const open = (...request) => openerUntil(lifetime.signal)(...request);
beforeEach(() => (lifetime = new AbortController()));
afterEach(() => lifetime.abort());

const frame = (x) => ply([splatRow({ x })]);
const workers = () => process.report.getReport().workers.map(({ header }) => header.threadId);
// Earlier specs in this process leave the threads on which they listen to the layer.
const ofOtherSpecs = new Set(workers());
const threads = () => workers().filter((id) => !ofOtherSpecs.has(id)).length;

async function threadsSettleAt(count) {
  for (let tries = 0; tries < 100 && threads() !== count; tries++) await setTimeout(50);
  expect(threads()).toBe(count);
}

test('a map arrives with its cells and its grid working', async () => {
  const map = mapOf(40, 30, [{ data: randomCells(1200, [0, 1, 2, 3]) }], {
    orientation: 'isometric',
  });
  const path = join(await folderOf({ 'map.tmx': tmx(map) }), 'map.tmx');
  const listed = ({ scene }) => {
    const [{ cells, grid }] = scene.layers;
    const found = [];
    cells.forEach(cells.extent, (x, y, cell) => found.push(`${x} ${y} ${cell}`));
    return [found, grid.constructor.name, [...scene.arts[0].image.pixels]];
  };
  expect(listed(await open(path))).toEqual(listed(await openScene(path)));
  await threadsSettleAt(0);
});

test("a sequence's frames come from its thread, which lasts as long as it is wanted", async () => {
  const { sequence } = await open(fileWith('params.npz', npz(movingParams(5))));
  expect([sequence.frames, sequence.isTracked]).toEqual([5, true]);
  const frames = await Promise.all([3, 0.5, 4].map((position) => sequence.frameAt(position)));
  expect(frames.map(({ positions }) => positions[0])).toEqual([3, 0.5, 4]);
  expect((await sequence.frameAt(1, { hideBackground: true })).count).toBe(1);
  expect(threads()).toBe(1);

  lifetime.abort();
  await expect(sequence.frameAt(0)).rejects.toThrow('reading was stopped');
  await threadsSettleAt(0);
});

test('a bad or cancelled frame does not stop the others', async () => {
  const { sequence } = await open(
    folderWith({ '1.ply': frame(1), '2.ply': 'ply\n', '3.ply': frame(3) }),
  );
  await expect(sequence.frameAt(1)).rejects.toThrow(/^2\.ply: /);
  const job = new AbortController();
  const cancelled = sequence.frameAt(0, {}, { signal: job.signal });
  job.abort(new Error('not wanted'));
  await expect(cancelled).rejects.toThrow('not wanted');
  expect((await sequence.frameAt(2)).positions[0]).toBe(3);
});

test('a bad file is named once, and leaves no thread', async () => {
  const path = fileWith('scan.ply', 'ply\n');
  const { message } = await openScene(path).catch((error) => error);
  await expect(open(path)).rejects.toMatchObject({ exitStatus: 1, message });
  await threadsSettleAt(0);
});

test('the columns of a text cloud reach the thread', async () => {
  const { scene } = await open(fileWith('a.csv', 'P1,2,1,3\n'), {}, { columns: 'id,y,x,z' });
  expect([...scene.positions]).toEqual([1, 2, 3]);
});
