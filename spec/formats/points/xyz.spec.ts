import { fileWith } from '../../support/files.ts';
import { expectClose, openBytes, SAVED_AS, worldPositions } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';

const CLEAN = '665187.522 5648349.895 -1.5 117 73 49\n665187.404 5648349.776 2.25 91 87 74\n';
const parted = (separator) => CLEAN.replaceAll(' ', separator);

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
  'normals after the colours': CLEAN.replaceAll('\n', ' 0 0.6 0.8\n'),
  'normals before the colours': CLEAN.replace(/( \d+){3}$/gm, ' 0 0 1$&'),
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
  ['1,2,3\n#N/A,5,6\n', /line 2.*"#N\/A" is not a number/],
  ['Dear diary,\n', /no rows of x, y and z/],
])('%j is refused', (text, cause) => expect(openBytes('a.xyz', text)).rejects.toThrow(cause));

test('lines are whole across reads', async () => {
  const text = Array.from({ length: 30_000 }, (_, i) => `${i} 0.5 -0.25\r\n`).join('');
  const xs = worldPositions((await openBytes('a.xyz', text)).scene).filter((_, i) => i % 3 === 0);
  expectClose(
    xs,
    Array.from({ length: 30_000 }, (_, i) => i),
  );
});

test.each(['spaces', 'a title, units and quoted cells'])(
  'survives damage to a list with %s',
  (form) => fuzz(fileWith('a.xyz', ''), FORMS[form]),
);
