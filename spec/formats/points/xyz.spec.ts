import fc from 'fast-check';
import { numberIn } from '../../../app/formats/points/numbers.ts';
import { pointStyleOf } from '../../../app/scene/points.ts';
import { fileWith } from '../../support/files.ts';
import { expectClose, openBytes, SAVED_AS, worldPositions } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { toPly } from './support.ts';

const CLEAN = '665187.522 5648349.895 -1.5 117 73 49\n665187.404 5648349.776 2.25 91 87 74\n';
const parted = (separator) => CLEAN.replaceAll(' ', separator);

const after = (start, text) => text.replace(/^(?=.)/gm, start);

const FORMS = {
  ...Object.fromEntries(Object.entries(SAVED_AS).map(([way, save]) => [way, save(CLEAN)])),
  spaces: CLEAN,
  tabs: parted('\t'),
  commas: parted(','),
  'commas and spaces': parted(', '),
  'semicolons and decimal commas': parted(';').replaceAll('.', ','),
  'spaces and decimal commas': CLEAN.replaceAll('.', ','),
  "CloudCompare's heading": `//X Y Z R G B\n2\n${CLEAN}`,
  'a title, units and quoted cells': `Survey 7\n\n"X (m)","Y (m)","Z (m)",Red,Green,Blue\n${parted(',').replace(/[\d.-]+/g, '"$&"')},,,,,\n`,
  'a row of units': `x,y,z,r,g,b\nm,m,m,-,-,-\n${parted(',')}`,
  'an alpha': CLEAN.replaceAll('\n', ' 255\n'),
  'a large value after the colours': CLEAN.replaceAll('\n', ' 4000\n'),
  'normals after the colours': CLEAN.replaceAll('\n', ' 0 0.6 0.8\n'),
  'normals before the colours': CLEAN.replace(/( \d+){3}$/gm, ' 0 0 1$&'),
  'aligned columns': after('  ', parted('   ')),
  'columns aligned by tabs': CLEAN.replace(' ', '\t\t').replaceAll(' ', '\t'),
  'tabs and spaces mixed': CLEAN.replace(/( \d+){3}$/gm, (colour) => colour.replaceAll(' ', '\t')),
  'quoted cells parted by spaces': CLEAN.replace(/[\d.-]+/g, '"$&"'),
  'quotes after spaces': parted(', ').replace(/[\d.-]+/g, '"$&"'),
  'quoted decimal commas': parted(',').replace(/(-?\d+)\.(\d+)/g, '"$1,$2"'),
  'thousands with commas':
    '"665,187.522","5,648,349.895",-1.5,117,73,49\n"665,187.404","5,648,349.776",2.25,91,87,74',
  'thousands with points':
    'sep=;\n665.187,522;5.648.349,895;-1,5;117;73;49\n665.187,404;5.648.349,776;2,25;91;87;74',
  'thousands with spaces':
    '665 187,522\t5\u202f648\u202f349,895\t−1,5\t117\t73\t49\n665 187,404\t5 648 349,776\t2,25\t91\t87\t74',
  'a comment with a stray quote': `# a "b\n${CLEAN.replace('\n', '\n# 1 2 3 "c\n')}`,
  'a title with numbers': `Scan 12 03 2024\nX Y Z R G B\n${CLEAN}`,
  'its heading twice': after('X,Y,Z,R,G,B\n', parted(',')),
  'a heading parted otherwise': `# x, y, z, red, green, blue\n${CLEAN}`,
  'descriptions of several words': `X Y Z R G B Note\n${CLEAN.replaceAll('\n', ' old 12" oak\n')}`,
  'a line break in a name': `Name,X,Y,Z,R,G,B\n${after('"Kerb,\n""12""",', parted(','))}`,
  'names that start with #': `Name,X,Y,Z,R,G,B\n${after('#1,', parted(','))}`,
  'an empty cell': `Code\tNote\tX\tY\tZ\tR\tG\tB\n${after('7\t\t', parted('\t'))}`,
  "pandas' numbers": `0,1,2,3,4,5\n${parted(',')}`,
  "pandas' numbers and index": `,0,1,2,3,4,5\n${after('7,', parted(','))}`,
  "R's placeholders": `"","V1","V2","V3","V4","V5","V6"\n${after('"1",', parted(','))}`,
  'columns in another order':
    'id blue green red z y x\nP1 49 73 117 -1.5 5648349.895 665187.522\nP2 74 87 91 2.25 5648349.776 665187.404',
};

test.each(Object.keys(FORMS))('a list with %s', async (form) => {
  const { scene } = await openBytes('a.XYZ', FORMS[form]);
  expectClose(
    worldPositions(scene),
    [665187.522, 5648349.895, -1.5, 665187.404, 5648349.776, 2.25],
  );
  expect([...scene.colours, scene.intensities]).toEqual([117, 73, 49, 91, 87, 74, undefined]);
});

test('a .pts has counts, and an intensity before its colours', async () => {
  const { scene, notes } = await openBytes('a.pts', '1\n0 0 0 -900 1 2 3\n1\n1 1 1 40 4 5 6\n');
  expect([...scene.intensities, ...scene.colours]).toEqual([-900, 40, 1, 2, 3, 4, 5, 6]);
  expect(notes).toEqual([expect.stringMatching(/column 4 is taken as intensity.*5 to 7/)]);
});

test('normals alone are neither colours nor intensities', async () => {
  const { scene } = await openBytes('a.xyz', '0 0 0 0 0.6 0.8\n1 1 1 1 0 0\n');
  expect([scene.colours, scene.intensities]).toEqual([undefined, undefined]);
});

test.each([
  ['1 2 3\n4 5\n', /line 2, "4 5": its value 3 is missing/],
  ['1 2 3\n4 five 6\n', /line 2.*"five" is not a number/],
  ['1 2 3\n4 5 6 7\n', /line 2.*more than 3 values/],
  ['Dear diary,\n', /line 1, "Dear diary,".*a row of x, y and z/],
  ['# nothing\n', /no rows of x, y and z/],
  ['1 2 five\n4 5 6\n', /line 1, "1 2 five"/],
  ['x,y,z,note\n1,2,3,"a\nb"\n4,5,six,c\n', /line 4, "4,5,six,c"/],
  ['x,y,z,note\n1,2,3,a\n1,2,3,"b\n4,5,6,c\n', /line 3.*a quote is not closed/],
  ['name,x,y,z,note\nA,1,2,3,a\nKerb, 12,1,2,3,b\n', /line 3.*more than 5 values/],
  ['ID Code X Y Z RMS\n1 7 1 2 3 0.1\n2   1 2 3 0.1\n', /line 3.*its value 6 is missing/],
  ['1,5000,2000,100,IP\n2,5010,2000,101,IP\n', /a point's number.*--columns/],
  ['101,5000.00,2000.00,100.00\n105,5010.00,2000.00,101.00\n', /a point's number/],
  ['417218.09,500010.5,4200020.5,30.5\n', /or time/],
  ['48.85,2.35,30\n48.852,2.353,30.2\n', /in degrees.*--columns/],
  ['name,x,y,z\nA,1,2,3\nTotal,1,2,3\n', /line 3.*sums up/],
  ['"1,234","2,345","3,456"\n', /"1,234" may hold decimals or thousands/],
  ['ncols 3\nnrows 1\n1 2 3\n', /an Esri grid/],
])('%j is refused', (text, cause) => expect(openBytes('a.xyz', text)).rejects.toThrow(cause));

test.each([
  ['OID_,POINT_X,POINT_Y,POINT_Z', '9,1,2,3'],
  ['"Normals:0","Normals:1","Normals:2","Points:0","Points:1","Points:2"', '0,0,1,1,2,3'],
  ['Point,N,E,Z', '9,2,1,3'],
  ['Point Number,Northing,Easting,Point Elevation,Raw Description', '9,2,1,3,IP'],
  ['Nr;Rechtswert;Hochwert;Höhe', '9;1;2;3'],
  ['Pt,X (North),Y (East),H', '9,2,1,3'],
  ['fid,xcoord,ycoord,elev_m', '9,1,2,3'],
  ['x,y,height,z', '1,2,9,3'],
  ['lon,lat,X,Y,Z', '8,9,1,2,3'],
  ['x [m] y [m] z [m]', '1 2 3'],
  [',x,y,z', '9,1,2,3'],
])('the heading %s names the position', async (heading, row) => {
  const { scene, notes } = await openBytes('a.txt', `${heading}\n${row}\n`);
  expect([...worldPositions(scene), ...notes]).toEqual([1, 2, 3]);
});

const TWO = [1.5, 2.5, 3.5, 4.5, 5.5, 6.5];

test.each([
  ['1,2.5,1.5,3.5,TREE\n2,5.5,4.5,6.5,101\n', 'PNEZD'],
  ['1 1.5 2.5 3.5 BIG TREE\n2 4.5 5.5 6.5\n', 'PENZD'],
  ['1 1.5 2.5 3.5 8 8\n2 4.5 5.5 6.5 8 8 8 8\n', 'id,x,y,z'],
  ['7,2.5,1.5,3.5\n19,5.5,4.5,6.5\n', 'id,y,x,z'],
  ['#1,1.5,2.5,3.5\n#2,4.5,5.5,6.5\n', '_,x,y,z'],
  ['BM1,1.5,2.5,3.5\nBM2,4.5,5.5,6.5\n', ['name', 'x', 'y', 'z']],
  ['a,b,c,d\n0,1.5,2.5,3.5\n0,4.5,5.5,6.5\n', ',x,y,z'],
  ['x,y,depth\n1.5,2.5,3.5\n4.5,5.5,6.5\n', 'x,y,z'],
  ['x,y,z,z\n1.5,2.5,0,3.5\n4.5,5.5,0,6.5\n', 'x,y,-,z'],
  ['Point ID X Y Z\n1 1.5 2.5 3.5\n2 4.5 5.5 6.5\n', 'id,x,y,z'],
])('%j is in doubt, until its columns are given as %s', async (text, columns) => {
  const { message } = await openBytes('a.csv', text).catch((error) => error);
  expect(message).toContain(`line 1, "${text.split('\n')[0]}"`);
  expect(message).toContain('--columns');
  expect(worldPositions((await openBytes('a.csv', text, { columns })).scene)).toEqual(TWO);
});

test('columns that name no position are a mistake of usage', () =>
  expect(openBytes('a.csv', CLEAN, { columns: 'x,y' })).rejects.toMatchObject({ exitStatus: 2 }));

test('a row with an empty coordinate is skipped and counted', async () => {
  const { scene, skipped } = await openBytes('a.csv', 'x,y,z\n1.5,2.5,3.5\n9,,9\n4.5,5.5,6.5\n');
  expect([worldPositions(scene), skipped]).toEqual([TWO, 1]);
});

test('empty cells between tabs are not closed up, though each row has one', async () => {
  const { scene, skipped } = await openBytes('a.xyz', '1.5\t2.5\t3.5\t\t7\n9\t\t9\t9\t7\n');
  expect([worldPositions(scene), skipped]).toEqual([[1.5, 2.5, 3.5], 1]);
});

test('"1.200" is in thousands where other numbers are', async () => {
  const { scene } = await openBytes('a.csv', 'x;y;z\n1.200;4.000,5;3\n');
  expect(worldPositions(scene)).toEqual([1200, 4000.5, 3]);
});

test.each(['1 ', '1,', '"', '(', '1,5 ', ' ', '\t'])(
  'a long line of %j is refused',
  async (piece) => {
    const line = `1${piece.repeat(1e6)}`;
    for (const text of [line, `1 2 3\n${line} 2\n`]) {
      await expect(openBytes('a.xyz', text)).rejects.toMatchObject({ exitStatus: 1 });
    }
  },
);

test('quoted line breaks are whole across reads, and lines are still counted', async () => {
  const rows = Array.from({ length: 9000 }, (_, i) => `"a\r\n\r\nb",${i},1,2\r\n`).join('');
  const { scene } = await openBytes('a.csv', `note,x,y,z\r\n${rows}`);
  expect([scene.count, worldPositions(scene).at(-3)]).toEqual([9000, 8999]);
  await expect(openBytes('a.csv', `note,x,y,z\n${rows}c,d,1,2`)).rejects.toThrow('line 27,002,');
});

test('any table gives the columns that its heading names, however it is saved', () => {
  const coordinate = fc.integer({ min: -8e5, max: 8e5 }).map((eighths) => eighths / 8 + 1 / 16);
  const note = fc.string({ unit: fc.constantFrom(...'ab1 ,;|\t"#\n'), maxLength: 6 });
  const point = fc.record({ x: coordinate, y: coordinate, z: coordinate, note });
  return fc.assert(
    fc.asyncProperty(
      fc.array(point, { minLength: 1 }),
      fc.shuffledSubarray(['x', 'y', 'z', 'note'], { minLength: 4 }),
      fc.constantFrom(',', ';', '\t', '|'),
      fc.constantFrom('.', ','),
      fc.constantFrom('\n', '\r\n'),
      async (points, order, delimiter, mark, ending) => {
        const cell = (value) => {
          const text = typeof value === 'number' ? String(value).replace('.', mark) : value;
          const needsQuotes = /["\n]/.test(text) || text.includes(delimiter);
          return needsQuotes ? `"${text.replaceAll('"', '""')}"` : text;
        };
        const rows = [order, ...points.map((each) => order.map((name) => each[name]))];
        const text = rows.map((row) => row.map(cell).join(delimiter)).join(ending);
        const { scene } = await openBytes('a.csv', text);
        expect(worldPositions(scene)).toEqual(points.flatMap(({ x, y, z }) => [x, y, z]));
      },
    ),
    { numRuns: 200 },
  );
});

test('lines are whole across reads', async () => {
  const text = Array.from({ length: 30_000 }, (_, i) => `${i} 0.5 -0.25\r\n`).join('');
  const xs = worldPositions((await openBytes('a.xyz', text)).scene).filter((_, i) => i % 3 === 0);
  expectClose(
    xs,
    Array.from({ length: 30_000 }, (_, i) => i),
  );
});

test.each([
  'spaces',
  'a title, units and quoted cells',
  'a line break in a name',
  'thousands with points',
  "pandas' numbers and index",
])('survives damage to a list with %s', (form) =>
  fuzz(fileWith('a.xyz', ''), FORMS[form], { use: toPly, runs: 60 }),
);

describe('lists as surveyors save them', () => {
  const opened = (text) => openBytes('list.csv', text);
  const rows = (count, row) => Array.from({ length: count }, (_, i) => row(i)).join('\n');

  test.each([' ', '\u00a0', '\u202f', "'"])(
    'millimetres after thousands parted by %j',
    async (gap) => {
      const text = `P;N;E;Z\n1;4_200_042,372;500_010,749;33,055\n2;4_200_024,772;500_020,406;31,798`;
      const { scene } = await opened(text.replaceAll('_', gap));
      expectClose(worldPositions(scene).slice(0, 3), [500010.749, 4200042.372, 33.055], 1e-3);
    },
  );

  test('a station at zero is a point', async () => {
    const shots = rows(30, (i) => `${i + 2},${100 + i / 7},${100 + (i % 5)},0.5,WALL`);
    expect((await opened(`P,N,E,Z,D\n1,0.000,0.000,0.000,STN\n${shots}`)).scene.count).toBe(31);
  });

  test.each([
    [
      'a number, an easting and a northing',
      rows(9, (i) => `${i + 1},50000${i}.7,420000${9 - i}.1`),
    ],
    [
      'coordinates that are left empty',
      `E,N,Z,Lon,Lat\n${rows(3, (i) => `,,3${i},2.35${i},48.8`)}`,
    ],
  ])('%s are refused, with a remedy', (_, text) =>
    expect(opened(text)).rejects.toThrow('--columns'),
  );

  test('degrees over a kilometre of flat ground become metres', async () => {
    const text = `POINT_X,POINT_Y,POINT_Z\n-97,38,400\n-96.99,38.01,403\n-96.995,38,401`;
    expect((await opened(text)).notes.join()).toContain('in degrees');
  });

  test("Excel's errors are empty cells, and DOS's end of file is no row", async () => {
    const { scene, survey } = await opened('X,Y,Z,DBH\r\n1,2,3,#N/A\r\n4,5,6,0.3\r\n\x1a');
    expect([scene.count, survey.table.names]).toEqual([2, ['X', 'Y', 'Z', 'DBH']]);
    expect(numberIn('#DIV/0!', '.')).toBeNaN();
  });

  test('one height of -99999 changes neither the size of the discs nor their ramp', async () => {
    const list = (first) =>
      `x,y,z\n${rows(41, (i) => `${i % 7},${Math.floor(i / 7)},${i ? i % 3 : first}`)}`;
    const [clean, odd] = [await opened(list(1)), await opened(list(-99999))].map(({ scene }) =>
      pointStyleOf(scene),
    );
    expect(odd.radius).toBeCloseTo(clean.radius, 2);
    expect(odd.heights[1] - odd.heights[0]).toBe(2);
  });
});
