// The package as a stranger gets it: packed, and unpacked outside the checkout.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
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
import { readImage } from '../app/formats/image.ts';
import { BACKGROUND, expectedAt, INSIDE } from './stepper/support.ts';
import { expectNear, pixelAt } from './support/draw.ts';
import { folderWith } from './support/files.ts';
import { insideOf, startDesktop, until } from './support/window.js';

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

test('it holds only scripts, their declarations, shaders and the sources that it shows', () => {
  const files = readdirSync(installed, { recursive: true }).filter((file) =>
    statSync(join(installed, file)).isFile(),
  );
  const wanted =
    /^(dist\/.*\.(js|d\.ts|spv)|dist\/(sources|shaders\/layouts)\.json|scripts\/prepare\.js|package\.json|README\.md|LICENSE.*)$/;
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
    const leaky = EXAMPLES.find(({ title }) => title === 'The Vulkan bindings').code.replace(
      /scope.defer\('buffer'.*/,
      '',
    );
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

describe('the exported program', () => {
  /** npm links to the package that wrote it. tsx is put there by hand, as there is no network. */
  function exportWith(name, ...flags) {
    const cwd = join(project, name);
    expect(
      node(join(installed, manifest.bin.vitrail), 'stages', '--export', name, ...flags),
    ).toMatchObject({ status: 0, stderr: '' });
    const own = JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8'));
    const { tsx, vitrail } = own.dependencies;
    expect(tsx).toBe(manifest.devDependencies.tsx);
    writeFileSync(
      join(cwd, 'package.json'),
      JSON.stringify({ ...own, dependencies: { vitrail }, devDependencies: {} }),
    );
    execFileSync('npm', ['install', '--offline', '--no-audit'], { cwd, stdio: 'pipe' });
    mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
    symlinkSync(inProject('node_modules/.bin/tsx'), join(cwd, 'node_modules/.bin/tsx'));
    return cwd;
  }

  test("a beginner's slip gets the layer's message, and does not crash the driver", () => {
    const cwd = exportWith('slip');
    const path = join(cwd, 'main.ts');
    writeFileSync(path, readFileSync(path, 'utf8').replace(/^.*vk\.vkCmdBindPipeline.*$/m, ''));
    const tsx = inProject('node_modules/tsx/dist/loader.mjs');
    const { signal, stderr } = spawnSync(process.execPath, ['--import', tsx, path, 'out.png'], {
      cwd,
      encoding: 'utf8',
    });
    expect([signal, stderr]).toEqual([null, expect.stringContaining('VUID-vkCmdDraw-None-')]);
  });

  async function drawToFile(cwd) {
    const { status, stdout, stderr } = spawnSync('npm', ['start', '--silent', '--', 'out.png'], {
      cwd,
      env: { ...process.env, DISPLAY: '' },
      encoding: 'utf8',
    });
    expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: '', stderr: '' });
    const tsc = inProject('node_modules/typescript/bin/tsc');
    expect(node(tsc, '-p', cwd, '--noUnusedLocals', '--skipLibCheck')).toMatchObject({
      status: 0,
      stdout: '',
    });
    return readImage(join(cwd, 'out.png'));
  }

  /** The program draws at twice the specimen's size. */
  function expectTriangle(picture) {
    for (const [x, y] of INSIDE)
      expectNear(pixelAt(picture, 2 * x, 2 * y), expectedAt(x - 0.25, y - 0.25), 2);
  }

  test('draws the triangle to a file and in a window, which follows its shader and its size', async () => {
    const cwd = exportWith('plain', '--filter', 'nearest');
    expectTriangle(await drawToFile(cwd));

    const desktop = await startDesktop();
    const child = spawn(
      process.execPath,
      ['--import', inProject('node_modules/tsx/dist/loader.mjs'), 'main.ts'],
      { cwd, env: { ...process.env, DISPLAY: desktop.name } },
    );
    const [ended, said] = [once(child, 'close'), []];
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => said.push(text));
    try {
      const search = () => desktop.run('xdotool', 'search', '--onlyvisible', '--name', 'triangle');
      const id = (await until(() => search().catch(() => ''))).trim();
      const showing = async (x, y, colour) => {
        const area = await insideOf(desktop, id);
        await until(() =>
          pixelAt(
            desktop.screenshot({ x: area.x + x, y: area.y + y, width: 1, height: 1 }),
            0,
            0,
          ).every((value, k) => Math.abs(value - colour[k]) <= 1),
        );
        return desktop.screenshot(area);
      };
      expectTriangle(await showing(719, 479, BACKGROUND));
      const shader = join(cwd, 'triangle.frag');
      writeFileSync(
        shader,
        readFileSync(shader, 'utf8').replace(/result = .*/, 'result = vec4(1, 0, 1, 1);'),
      );
      await showing(360, 300, [255, 0, 255, 255]);
      await desktop.run('xdotool', 'windowsize', '--sync', id, 200, 200);
      await showing(100, 100, [255, 0, 255, 255]);
      await desktop.run('xdotool', 'windowactivate', '--sync', id, 'key', 'Escape');
      expect([(await ended)[0], said.join('')]).toEqual([0, '']);
    } finally {
      child.kill();
      desktop.stop();
    }
  }, 90_000);

  test('keeps the choices: a render pass, sRGB, two layers and a blend', async () => {
    const cwd = exportWith(
      'chosen',
      '--render-pass',
      '--views',
      '2',
      '--surface-format',
      'srgb',
      '--blend',
      'multiply',
    );
    const source = readFileSync(join(cwd, 'main.ts'), 'utf8');
    expect(source).toContain('vkCreateRenderPass(');
    expect(source).not.toMatch(/vkCmdBeginRendering|#if|#end/);
    const picture = await drawToFile(cwd);
    expectNear(pixelAt(picture, 360, 240), BACKGROUND);
    // Near its top the triangle is red, which takes the other channels from the background.
    for (const x of [180, 540]) {
      const [red, green] = pixelAt(picture, x, 120);
      expect(red).toBeLessThanOrEqual(BACKGROUND[0]);
      expect(green).toBeLessThan(BACKGROUND[1] / 3);
    }
  }, 90_000);
});
