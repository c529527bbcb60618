// The package as a stranger gets it: packed, and unpacked outside the checkout.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { inProject } from '../scripts/project.js';
import { folderWith } from './support/files.ts';

const manifest = JSON.parse(readFileSync(inProject('package.json'), 'utf8'));
const manual = readFileSync(inProject('docs/library.md'), 'utf8');
const EXAMPLES = Array.from(
  manual.matchAll(/^## (.*)\n(?:(?!```|^## )[^])*```js\n([^`]*)```\n\n```text\n([^`]*)```/gm),
  ([, title, code, prints], index) => ({ title, code, prints, file: `example-${index}.js` }),
);

const project = folderWith({
  'package.json': '{ "type": "module" }',
  ...Object.fromEntries(EXAMPLES.map(({ file, code }) => [file, code])),
});
const installed = join(project, 'node_modules/vitrail');

beforeAll(() => {
  execFileSync('npm', ['pack', '--pack-destination', project], {
    cwd: inProject(''),
    stdio: 'pipe',
  });
  mkdirSync(installed, { recursive: true });
  const archive = join(project, `vitrail-${manifest.version}.tgz`);
  execFileSync('tar', ['-xf', archive, '-C', installed, '--strip-components=1']);
  // No development package is in reach, but for the Node types that any project has.
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(inProject(`node_modules/${name}`), link);
  }
}, 180_000);

/** The loader puts the layer under any instance, and the layer prints to standard output. */
function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: project,
    env: { ...process.env, VK_INSTANCE_LAYERS: 'VK_LAYER_KHRONOS_validation' },
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

test('it holds only scripts, their declarations and shaders', () => {
  const files = readdirSync(installed, { recursive: true }).filter((file) =>
    statSync(join(installed, file)).isFile(),
  );
  const wanted = /^(dist\/.*\.(js|d\.ts|spv)|package\.json|README\.md|LICENSE.*)$/;
  expect(files.filter((file) => !wanted.test(file))).toEqual([]);
});

test('its program knows its version, and every command has examples', () => {
  const program = join(installed, manifest.bin.vitrail);
  expect(execFileSync(program, ['--version'], { encoding: 'utf8' })).toBe(`${manifest.version}\n`);
  const { stdout } = node(program, '--help');
  expect(stdout).toMatch(/^Examples:\n {2}vitrail/m);
  const commands = stdout
    .split('Commands:')[1]
    .split('\n\n')[0]
    .match(/(?<=^ {2})(?!help)\w+/gm);
  expect(commands).toContain('doctor');
  for (const name of commands)
    expect(node(program, name, '--help').stdout).toMatch(
      new RegExp(`^Examples:[^]* ${name}\\b`, 'm'),
    );
});

describe('the examples of docs/library.md', () => {
  test('are all found', () => expect(EXAMPLES).toHaveLength(manual.split('```js').length - 1));

  test.each(EXAMPLES)('$title', async ({ file, code, prints }) => {
    expect(node(file)).toEqual({ status: 0, stdout: prints, stderr: '' });
    for (const [, png] of code.matchAll(/writePng\('(.*?)'/g))
      expect((await sharp(join(project, png)).stats()).entropy).toBeGreaterThan(0);
  });

  test('do run under the layer', () => {
    const leaky = EXAMPLES.at(-1).code.replace(/scope.defer\('buffer'.*/, '');
    writeFileSync(join(project, 'leaky.js'), leaky);
    expect(node('leaky.js').stdout).toContain('VUID-vkDestroyDevice-device');
  });

  test('pass a strict type check, which mistakes do not', () => {
    const mistakes = `import { open, render } from 'vitrail';
      import { vkDestroyInstance } from 'vitrail/vulkan';
      // @ts-expect-error
      await render(await open('a.ply'), { eye: 'here' });
      // @ts-expect-error
      vkDestroyInstance(1n);`;
    writeFileSync(join(project, 'mistakes.ts'), mistakes);
    const flags =
      '--noEmit --skipDefaultLibCheck --strict --checkJs --allowJs --module nodenext --lib es2023 --types node';
    const tsc = [inProject('node_modules/typescript/bin/tsc'), ...flags.split(' ')];
    expect(node(...tsc, 'mistakes.ts', ...EXAMPLES.map(({ file }) => file))).toMatchObject({
      status: 0,
      stdout: '',
    });
  });
});
