import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { architecturesOf } from '../../app/native/architecture.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { pathOfLibrary, runOn } from '../support/other-system.js';
import { expectFailure, MAIN, vitrail } from '../support/vitrail.ts';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const dll = (machine) => hex(`4d5a ${'00'.repeat(58)} 40000000 50450000 ${machine}`);

describe('a library of another architecture', () => {
  test.each([
    ['a DLL', dll('6486'), ['x64']],
    ['a DLL for Arm', dll('64aa'), ['arm64']],
    ['a dylib', hex('cffaedfe 07000001'), ['x64']],
    [
      'a universal dylib',
      hex(`cafebabe 00000002 01000007 ${'00'.repeat(16)} 0100000c`),
      ['x64', 'arm64'],
    ],
    ['half a DLL', dll(''), []],
    ['text', 'not a library', []],
  ])('is told by the header of %s', (_, bytes, expected) =>
    expect(architecturesOf(fileWith('library', bytes))).toEqual(expected),
  );

  test('is not this Node', () => expect(architecturesOf(process.execPath)).toEqual([process.arch]));

  const WRONG = `wrong architecture: ia32, and this Node is ${process.arch}`;

  test('is named as that when a setting names it, though glibc says that there is no such file', () => {
    const library = readFileSync(pathOfLibrary('libglfw.so.3'));
    library.writeUInt16LE(3, 18);
    expectFailure(vitrail([], { env: { VITRAIL_GLFW: fileWith('glfw.so', library) } }), 3, WRONG);
  });

  test("is named as that on Windows' PATH, by a window and by doctor", async () => {
    const env = { PATH: folderWith({ 'glfw3.dll': dll('4c01') }), LOCALAPPDATA: folderWith() };
    const run = (command) => runOn({ platform: 'win32' }, [MAIN, command, '--validate'], env);
    expectFailure(await run('view'), 3, WRONG);
    expect((await run('doctor')).stdout).toMatch(new RegExp(`^GLFW .*glfw3.dll.*${WRONG}$`, 'm'));
  });
});

describe('a layer that is listed but will not load', () => {
  const manifest = (name, more = {}) =>
    JSON.stringify({
      file_format_version: '1.2.0',
      layer: {
        name,
        type: 'GLOBAL',
        library_path: 'libgone.so',
        api_version: '1.3.239',
        implementation_version: '1',
        description: 'Its library is gone',
        ...more,
      },
    });
  const env = {
    VK_LAYER_PATH: folderWith({ 'layer.json': manifest('VK_LAYER_KHRONOS_validation') }),
    XDG_DATA_HOME: folderWith({
      'vulkan/implicit_layer.d/overlay.json': manifest('VK_LAYER_TEST_overlay', {
        library_path: 'liboverlay.so',
        disable_environment: { NO_OVERLAY: '1' },
      }),
    }),
  };
  const unasked = (line) =>
    spawnSync(process.execPath, [MAIN, ...line.split(' ')], {
      env: { ...process.env, ...env },
      encoding: 'utf8',
    });

  test.each(['stages --json', 'probe demo:triangle --pixel 0,0'])('does not stop %s', (line) =>
    expect(unasked(line)).toMatchObject({ status: 0, stderr: '' }),
  );

  test('is blamed by a run that asks for it', () =>
    expectFailure(
      vitrail(['probe', 'demo:triangle', '--pixel', '0,0'], { env }),
      3,
      /layer is listed, but did not load: .*libgone/,
    ));

  test('is found out by doctor', () =>
    expect(unasked('doctor')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Validation layer .*did not load: .*libgone/m),
    }));

  test('is not offered to a program that validates when it can', () => {
    const built = new URL('../../dist/gpu/validation-layer.js', import.meta.url);
    const script = `import('${built}').then((m) => console.log(typeof m.validationLayerVersion()))`;
    const typeWith = (more) =>
      `${spawnSync(process.execPath, ['-e', script], { env: { ...process.env, ...more } }).stdout}`;
    expect([typeWith(env), typeWith({})]).toEqual(['undefined\n', 'number\n']);
  });

  test('is not blamed for a missing driver', () => {
    const { stdout } = vitrail(['doctor'], { env: { VK_ICD_FILENAMES: '/nowhere.json' } });
    expect(stdout).toMatch(/^Validation layer +1\.\d/m);
  });
});
