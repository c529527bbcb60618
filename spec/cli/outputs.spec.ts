// What is left on the disk and on the terminal when the world outside misbehaves.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { open, render } from '../../app/library.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { savedAsPly } from '../support/formats.ts';
import { ply, splatRow } from '../support/ply.ts';
import { randomSplats } from '../support/splats.ts';
import { expectFailure, MAIN, vitrail } from '../support/vitrail.ts';

/** Runs a shell script in which "$@" is vitrail with the arguments in `line`. */
function inShell(script, line, cwd, prefix = []) {
  const program = [process.execPath, MAIN, ...line.split(' '), '--validate'];
  const [command, ...args] = [...prefix, 'bash', '-c', script, 'bash', ...program];
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8' });
  return { status, stdout, stderr };
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name);

const PICTURES = [
  'render demo:triangle --size 200x200 -o out/a.png',
  'render demo:triangle --size 200x200 --turntable 2 -o out/frames',
  'layers demo:triangle --size 200x200 -o out/layers',
  'lab easing --size 320x180 -o out/a.png',
];

/** The limit starts as an output is opened, since lavapipe 25 keeps its memory in a file too. */
const LIMIT_FILE_SIZE = `
  const fs = require('node:fs');
  const { openSync } = fs;
  fs.openSync = (path, ...rest) => {
    if (rest[0] === 'wx')
      require('node:child_process').execFileSync('prlimit', ['--fsize=1024', '--pid=' + process.pid]);
    return openSync(path, ...rest);
  };
  require('node:module').syncBuiltinESMExports();`;

test.each(PICTURES)('%s leaves no file when there is no room [needs Linux]', (line) => {
  const cwd = folderWith({ 'out/a.png': 'earlier' });
  const script = `MESA_SHADER_CACHE_DISABLE=true NODE_OPTIONS=--require=${fileWith('limit.cjs', LIMIT_FILE_SIZE)} exec "$@"`;
  expectFailure(inShell(script, line, cwd), 1, /out\/.*\.png: .*too large/);
  expect(filesIn(cwd)).toEqual(['a.png']);
  expect(readFileSync(join(cwd, 'out/a.png'), 'utf8')).toBe('earlier');
});

// Permissions do not stop root, and /sys takes no new file from anyone.
test.each([...PICTURES, 'convert in.xyz out/a.ply'])(
  '%s names a read-only folder [needs Linux]',
  (line) => {
    const result = inShell('ln -s /sys out && exec "$@"', line, folderWith({ 'in.xyz': '1 2 3' }));
    expectFailure(result, 1, /^vitrail: out\/.*: (permission denied|the disk is read-only)/);
  },
);

test.each([
  [PICTURES[0], 'out/a.png'],
  [PICTURES[1], 'out/frames/frame-0001.png'],
  [PICTURES[2], 'out/layers/compare.png'],
  [PICTURES[3], 'out/a.png'],
])('%s does not replace a read-only file', (line, name) => {
  const cwd = folderWith({ [name]: 'earlier' });
  chmodSync(join(cwd, name), 0o444);
  expectFailure(vitrail(line.split(' '), { cwd }), 1, `${name}: it is read-only`);
  expect(filesIn(cwd)).toHaveLength(1);
  expect(readFileSync(join(cwd, name), 'utf8')).toBe('earlier');
});

describe('a used folder', () => {
  const SERIES = 'render demo:triangle --reference --size 8x8 -o out --turntable';
  const run = (line, cwd) => vitrail(line.split(' '), { cwd });

  test('takes the shares of one series, and the same series again', () => {
    const cwd = folderWith();
    for (const share of ['2:4', '0:2', '0:4'])
      expect(run(`${SERIES} 4 --frames ${share}`, cwd)).toMatchObject({ status: 0, stderr: '' });
    expect(filesIn(cwd)).toHaveLength(4);
  });

  test.each([
    [`${SERIES} 2`, 'frame-0002.png', ['frame-0000.png', 'frame-0001.png']],
    [`${SERIES} 2 --frames 1:`, 'frame-00001.png', ['frame-0001.png']],
    [
      'layers demo:triangle --size 8x8 --views 1 -o out',
      'layer-1.png',
      ['compare.png', 'layer-0.png'],
    ],
  ])('is refused by %s while it holds %s', (line, leftover, written) => {
    const cwd = folderWith({ [`out/${leftover}`]: 'earlier', 'out/notes.txt': 'mine' });
    expectFailure(run(line, cwd), 1, new RegExp(`earlier series, from ${leftover}.*--overwrite`));
    expect(filesIn(cwd).sort()).toEqual([leftover, 'notes.txt']);
    expect(run(`${line} --overwrite`, cwd).status).toBe(0);
    expect(filesIn(cwd).sort()).toEqual([...written, 'notes.txt']);
  });

  test.each(['t.mov', 't.GIF', 't.png'])('is not made under the name %s', (name) => {
    const cwd = folderWith();
    expectFailure(run(`${SERIES} 2 -o ${name}`, cwd), 2, /names a folder/);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

test('a missing folder is named, and not made', () => {
  const cwd = folderWith();
  const result = vitrail(
    ['render', 'demo:triangle', '--reference', '--size=8x8', '-o', 'no/a.png'],
    { cwd },
  );
  expectFailure(result, 1, /no\/a\.png: no such file or folder/);
  expect(readdirSync(cwd)).toEqual([]);
});

describe('a standard stream [needs Linux]', () => {
  const closedPipe = 'exec 3> >(:) && wait $! && exec "$@"';

  test('that is full fails in one line', () => {
    const result = inShell('exec "$@" >/dev/full', 'info demo:triangle', folderWith());
    expectFailure(result, 1, /^vitrail: standard output: the disk is full/);
  });

  test('whose reader has gone ends the program quietly', () => {
    const result = inShell(`${closedPipe} >&3`, 'info demo:triangle --json', folderWith());
    expect(result).toEqual({ status: 0, stdout: '', stderr: '' });
  });

  test('for messages can be closed without changing the status', () => {
    const cwd = folderWith({ 'in.ply': ply([splatRow(), splatRow({ x: 9 })]) });
    const line = 'convert in.ply out.ply --crop -1,-1,-1,1,1,1';
    expect(inShell(`${closedPipe} 2>&3`, line, cwd).status).toBe(0);
    expect(filesIn(cwd)).toEqual(['in.ply', 'out.ply']);
  });
});

describe('Ctrl-C [needs Linux]', () => {
  /** Interrupts vitrail whenever it writes in `cwd`, from its `count`th draft on. */
  async function interrupt(line, cwd, count) {
    const drafts = new Set();
    const watcher = watch(cwd, (_, name) => {
      if (name.endsWith('.part') && drafts.add(name).size >= count) child.kill('SIGINT');
    });
    const child = spawn(process.execPath, [MAIN, ...line.split(' '), '--validate'], { cwd });
    const stderr = child.stderr.toArray();
    const [, signal] = await once(child, 'close');
    watcher.close();
    return [signal, (await stderr).join('')];
  }

  test('in a series leaves only whole frames', async () => {
    const cwd = folderWith();
    const line = 'render demo:triangle --size 64x48 --turntable 5000 -o .';
    expect(await interrupt(line, cwd, 3)).toEqual(['SIGINT', '']);
    expect(filesIn(cwd).length).toBeGreaterThanOrEqual(2);
    for (const name of filesIn(cwd)) {
      expect(name).toMatch(/^frame-\d+\.png$/);
      expect(await sharp(join(cwd, name)).raw().toBuffer()).toHaveLength(64 * 48 * 4);
    }
  });

  test('in a conversion leaves nothing', async () => {
    const cwd = dirname(await savedAsPly(randomSplats(60_000)));
    expect(await interrupt('convert in.ply out.spz', cwd, 1)).toEqual(['SIGINT', '']);
    expect(filesIn(cwd)).toEqual(['in.ply']);
  });
});

describe('control characters [needs Linux]', () => {
  // Clears the screen, rings, starts an 8-bit sequence and reverses the text.
  const HOSTILE = '\x1b[2J\x07\x9b\u202e';
  const name = `a${HOSTILE}\n.ply`;
  const FILES = {
    [name]: ply([splatRow({ [`x${HOSTILE}`]: 1 }), splatRow({ opacity: NaN })], {
      comments: [HOSTILE],
    }),
    'bad.ply': `ply\nformat ${HOSTILE} 1.0\nend_header\n`,
    'a.obj': `mtllib ${HOSTILE}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n`,
  };

  test.each([
    [['convert', name, 'out.spz'], 0],
    [['info', 'bad.ply', '--json'], 1],
    [['info', 'a.obj'], 0],
    [['info', 'a.obj', '--json'], 0],
    [['info', 'a.obj', `--${HOSTILE}`], 2],
  ])('are shown as escapes by %j', (args, expected) => {
    const { status, stdout, stderr } = vitrail(args, { cwd: folderWith(FILES) });
    expect(status).toBe(expected);
    expect(stdout + stderr).toContain('\\u001b[2J');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    expect(stderr).toMatch(/^(vitrail: .*\n)*$/);
    if (stdout && args.includes('--json'))
      expect(JSON.parse(stdout).notes.join()).toContain(HOSTILE);
  });

  test("are escaped in a crash's details too", () => {
    const { stderr } = vitrail(['info', HOSTILE], { env: { VITRAIL_DEBUG: '1' } });
    expect(stderr).toMatch(/^ +at /m);
    expect(stderr.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  });
});

test.each([
  ['ply', ply([splatRow(), splatRow({ x: 0.3, f_dc_0: 2 })], { encoding: 'ascii' }).toString()],
  ['obj', 'v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n'],
  ['xyz', '0 0 0 200 90 0\n1 0 0 0 255 0\n0 1 1 0 0 255\n'],
])('a .%s saved on another system gives the same picture', async (extension, text) => {
  const draw = async (path) =>
    render(await open(path), { size: { width: 48, height: 48 }, validate: true });
  const plain = await draw(fileWith(`a.${extension}`, text));
  const foreign = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  expect(await draw(fileWith(`mes scènes/Été 1.${extension.toUpperCase()}`, foreign))).toEqual(
    plain,
  );
  expect(new Set(plain.pixels).size).toBeGreaterThan(2);
});
