import { openTogether } from '../../../app/formats/open-together.ts';
import { fileWith } from '../../support/files.ts';
import { converted, expectClose, openBytes, worldPositions } from '../../support/formats.ts';
import { ply } from '../../support/ply.ts';
import { asPly, geoKeys, lasOf, record } from './support.ts';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const text = (rows) => rows.map((row) => `${row.join(' ')}\n`).join('');
const zeros = (count) => times(count, () => [0, 0, 0]);
const patch = (count, x, y) => times(count, (i) => [x + i / 8, y + (i % 3) / 8, 1.125]);

describe('a row of 0,0,0', () => {
  test.each([
    ['once, beside a map', zeros(1), patch(2, 500_000, 5_400_000)],
    ['once, far from a site', zeros(1), patch(20, 1000, 2000)],
    ['often, within a scan', zeros(3), patch(20, -1, 0)],
    ['for more than the first reads', zeros(20_000), patch(9, 500_000, 5_400_000)],
  ])('is a missing return if it comes %s', async (_, missing, points) => {
    const { scene, skipped } = await openBytes(
      'a.xyz',
      text([...missing, ...points, [0, 0, 0]].slice(0, missing.length > 1 ? undefined : -1)),
    );
    expect(worldPositions(scene)).toEqual(points.flat());
    expect(skipped).toBe(missing.length > 1 ? missing.length + 1 : 1);
  });

  test.each([
    ['a small cloud', [...zeros(1), [4, 0, 1], [0, 2, 1]]],
    ['a pair', [...zeros(1), [100, 100, 100]]],
    ['a closed path', [...zeros(1), ...patch(30, 1, 1), ...zeros(1)]],
    ['the corners of a mesh', times(4, () => [...zeros(1), [1, 0, 0], [0, 1, 0]]).flat()],
    ['nothing else', zeros(5)],
  ])('is a point of %s', async (_, points) => {
    expect(worldPositions((await openBytes('a.xyz', text(points))).scene)).toEqual(points.flat());
    expect((await asPly('a.xyz', text(points))).values.x).toEqual(points.map(([x]) => x));
  });

  test('takes its other values with it, in a scene and in a copy', async () => {
    const rows = [...zeros(3), ...patch(2, 1, 1)].map(([x, y, z], intensity) => ({
      x,
      y,
      z,
      intensity,
    }));
    expect([...(await openBytes('a.ply', ply(rows))).scene.intensities]).toEqual([3, 4]);
    for (const edits of [{}, { scale: 2 }]) {
      expect((await asPly('a.ply', ply(rows), edits)).values.intensity).toEqual([3, 4]);
    }
  });
});

describe('white', () => {
  const coloured = (reds) =>
    lasOf(
      2,
      reds.map((red, i) => record(2, [i, 1, 1], 0, [red, 0, 0])),
    );

  test.each([
    ['one odd value among bytes', [65535, 200, 100], [255, 100]],
    ['a few dark values among shorts', [200, 25700, 51400], [1, 200]],
    ['a dark start', [...times(20_000, () => 129), ...times(30_000, () => 25700)], [1, 100]],
    ['an odd start', [...times(20_000, () => 300), ...times(30_000, () => 100)], [255, 100]],
  ])('is set by most points, despite %s', async (_, reds, ends) => {
    const { colours } = (await openBytes('a.las', coloured(reds))).scene;
    expect([colours[0], colours.at(-3)]).toEqual(ends);
  });

  test('stays 1 in text despite an odd value', async () => {
    const { scene } = await openBytes(
      'a.csv',
      'x,y,z,r,g,b\n1,1,1,0.2,0,0\n2,1,1,7,0,0\n3,1,1,1,0,0',
    );
    expect([...scene.colours]).toEqual([51, 0, 0, 255, 0, 0, 255, 0, 0]);
  });
});

describe('longitude and latitude', () => {
  // At 60 degrees north, a thousandth of a degree is 55.8 m east or 111.412 m north.
  const METRES = [-55.8, -111.412, 5, 55.8, 111.412, 25];

  test.each([
    ['Latitude,Longitude,Altitude\n59.999,9.999,5\n60.001,10.001,25', undefined],
    ['X,Y,Z\n9.999,59.999,5\n10.001,60.001,25', undefined],
    ['lon,lat,ele\n179.999,59.999,5\n-179.999,60.001,25', undefined],
    ['lon,lat,alt (ft)\n9.999,59.999,16.4042\n10.001,60.001,82.021', undefined],
    ['lon,lat,alt\n0,0,0\n9.999,59.999,5\n10.001,60.001,25', undefined],
    ['59.999 9.999 5\n60.001 10.001 25', 'lat,lon,z'],
  ])('in %j are laid out in metres', async (contents, columns) => {
    const { scene } = await openBytes('a.csv', contents, { columns });
    expectClose(worldPositions(scene), METRES, 0.002);
  });

  test('are refused if their order is unknown, or they are not on Earth', async () => {
    const unnamed = '59.999 9.999 5\n60.001 10.001 25';
    await expect(openBytes('a.xyz', unnamed)).rejects.toThrow(/degrees.*--columns/);
    await expect(openBytes('a.csv', 'lon,lat,z\n5,120,1')).rejects.toThrow(
      '5, 120 is no longitude',
    );
  });

  const tile = (longitude, latitude, points) =>
    fileWith(
      'tile.las',
      lasOf(
        0,
        points.map((point) => record(0, point)),
        {
          scale: 1e-6,
          offset: [longitude, latitude, 0],
          records: [geoKeys([1024, 2], [2048, 4326])],
        },
      ),
    );

  test('of several files are measured from one place, also once they are PLYs', async () => {
    // Each holds the corner at 10.01, 60.01.
    const paths = [
      tile(10, 60, [[10_000, 10_000, 1000]]),
      tile(10.02, 60.02, [[-10_000, -10_000, 1000]]),
      fileWith('a.csv', 'lon,lat,z\n10.01,60.01,1\n10.05,60.07,2'),
    ];
    const plys = await Promise.all(
      paths.map(async (path) => (await converted(path, 'a.ply')).path),
    );
    for (const files of [paths, plys]) {
      for (const part of (await openTogether(files)).scene.parts) {
        expectClose(worldPositions(part).slice(0, 3), [558, 1114.12, 1], 0.005);
      }
    }
  });

  test('stay in a PLY as columns of their own', async () => {
    const { values } = await asPly('a.csv', 'lat,lon,alt\n59.999,9.999,5\n60.001,10.001,25');
    expect(values).toMatchObject({ longitude: [9.999, 10.001], latitude: [59.999, 60.001] });
    expectClose(values.x, [-55.8, 55.8], 0.001);
  });
});
