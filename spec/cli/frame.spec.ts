import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readImage } from '../../app/formats/image.ts';
import { BACKGROUND, expectedAt } from '../stepper/support.ts';
import { expectNear, pixelAt } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { expectFailure, vitrail } from '../support/vitrail.ts';

const runIn = (cwd) => (line) => vitrail(line.split(' '), { cwd });

test("--json lists the commands, and --after draws up to one, the last being render's picture", async () => {
  const cwd = folderWith();
  const run = (line) => runIn(cwd)(`${line} demo:triangle --size 64x48 --background #0000ff`);
  const commands = JSON.parse(run('frame --json').stdout).passes.flatMap((pass) => pass.commands);
  const draw = commands.find(({ name }) => name === 'vkCmdDrawIndexed');
  expect(draw).toMatchObject({ args: { indexCount: 3 }, summary: '3 indices' });

  expect(run(`frame --after ${draw.index - 1} -o before.png`)).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(pixelAt(await readImage(join(cwd, 'before.png')), 32, 24)).toEqual([0, 0, 255, 255]);
  run(`frame --after ${commands.at(-1).index} -o last.png`);
  run('render -o whole.png');
  expect(readFileSync(join(cwd, 'last.png'))).toEqual(readFileSync(join(cwd, 'whole.png')));
  expect(run('frame --after 0 -o none.png').stderr).toMatch(/nothing has written the colour/);
});

test('a silent mistake is drawn wrong beside right', async () => {
  const cwd = folderWith();
  expect(runIn(cwd)('stages --break winding -o both.png')).toMatchObject({ status: 0, stderr: '' });
  const picture = await readImage(join(cwd, 'both.png'));
  expectNear(pixelAt(picture, 172, 128), BACKGROUND);
  expectNear(pixelAt(picture, 360 + 172, 128), expectedAt(172, 128), 2);
});

test.each([
  ['frame demo:triangle --after 9999 -o a.png', 2, /the last command is \d+/],
  ['frame demo:triangle --after 3 --text', 2, /--after needs -o/],
  ['frame demo:triangle --layer 1 -o a.png', 2, /needs --views 2/],
  ['frame demo:triangle -o a.jpg', 2, /must end in \.png/],
  ['frame absent.ply --text', 1, /no such file/],
  ['stages --break device -o a.png', 2, /-o needs --break with one of winding/],
  ['stages demo:tiles --export own', 2, /own triangle/],
  ['stages --blend screen --export own', 2, /one of off, over/],
])('%s fails, and writes nothing', (line, status, cause) => {
  const cwd = folderWith();
  expectFailure(runIn(cwd)(line), status, cause);
  expect(readdirSync(cwd)).toEqual([]);
});
