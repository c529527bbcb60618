// A server on loopback stands in for GLFW's host. Its release holds this system's own GLFW.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { GLFW_RELEASE } from '../../app/native/glfw-release.ts';
import { inProject } from '../../scripts/project.js';
import { folderWith } from '../support/files.ts';
import { pathOfLibrary, runOn } from '../support/other-system.js';
import { expectFailure, MAIN } from '../support/vitrail.ts';

const START = inProject('scripts/start.js');
let server, archive, requests, appData;

beforeAll(async () => {
  archive = zipSync({
    'glfw-3.4.bin.WIN64/lib-vc2022/glfw3.dll': Buffer.from('another build'),
    [GLFW_RELEASE.entry]: readFileSync(pathOfLibrary('libglfw.so.3')),
  });
  server = createServer(({ url }, response) => {
    requests.push(url);
    if (url === '/release') response.writeHead(302, { location: '/stored' }).end();
    else if (url === '/stored') response.end(archive);
    else if (url === '/altered') response.end(Buffer.concat([archive, Buffer.of(0)]));
    else if (url === '/cut')
      response
        .writeHead(200, { 'content-length': archive.length })
        .write(archive.subarray(0, 999), () => response.destroy());
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => server.close());
beforeEach(() => ([requests, appData] = [[], folderWith()]));

function onWindows(program, line, { path = '/release', answer, ...changes } = {}) {
  const release = {
    url: `http://127.0.0.1:${server.address().port}${path}`,
    sha256: createHash('sha256').update(archive).digest('hex'),
    ...changes,
  };
  const args = [program, ...line.split(' '), '--validate'];
  return runOn({ platform: 'win32', release, answer }, args, { LOCALAPPDATA: appData });
}

const filesKept = () =>
  readdirSync(appData, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name)
    .sort();

/** The window is open, and its device started, before the file is looked for. */
const VIEW = 'view absent.ply';
const expectWindow = ({ status, stderr }) =>
  expect([status, stderr]).toEqual([1, expect.stringMatching(/absent.ply: no such file.*\n$/)]);

test('npm start names the release, fetches it once, and reaches a window', async () => {
  const first = await onWindows(START, VIEW);
  expectWindow(first);
  expect(first.stderr).toMatch(/^vitrail: installing GLFW from http:.*\/release\n/);
  expectFailure(await onWindows(MAIN, VIEW), 1, /absent.ply/);
  expect([requests, filesKept()]).toEqual([['/release', '/stored'], ['glfw3.dll']]);
});

test.each(['probe demo:triangle --pixel 0,0', 'stages --json --until device', 'doctor'])(
  'npm start -- %s needs no GLFW',
  async (line) => {
    expect(await onWindows(START, line)).toMatchObject({ status: 0, stderr: '' });
    expect(requests).toEqual([]);
  },
);

describe('an installed package', () => {
  test('fetches it after a yes', async () => {
    const result = await onWindows(MAIN, VIEW, { answer: 'y\n' });
    expectWindow(result);
    expect(result.stderr).toMatch(/Install GLFW from http:.*\/release\? \[y\/N\]/);
  });

  test.each([
    ['a no', 'n\n'],
    ['Enter alone', '\n'],
    ['the end of input', ''],
    ['no terminal to ask at', undefined],
  ])('fetches nothing after %s', async (_, answer) => {
    const { status, stderr } = await onWindows(MAIN, VIEW, { answer });
    expect([status, requests, filesKept()]).toEqual([3, [], []]);
    expect(stderr).toMatch(
      /vitrail: GLFW \(glfw3.dll\) is not installed.* save http:.* as .*zip\n$/,
    );
  });
});

test.each([
  ['no network', { url: 'http://127.0.0.1:2/release' }, /ECONNREFUSED/],
  ['a missing file', { path: '/moved' }, /answered 404/],
  ['a dropped connection', { path: '/cut' }, /could not be downloaded/],
  ['other bytes', { path: '/altered' }, /SHA-256 differs/],
])('with %s it keeps nothing, and says what to save where', async (_, changes, cause) => {
  const { status, stderr } = await onWindows(START, VIEW, changes);
  expect([status, filesKept()]).toEqual([3, []]);
  expect(stderr).toMatch(cause);
  const [, where] = /; download http:\S+, save it as (.*), and run this again\n$/.exec(stderr);

  requests = [];
  writeFileSync(where, archive);
  expectWindow(await onWindows(MAIN, VIEW, changes));
  expect(requests).toEqual([]);
});

test('a release that the user saved is checked too', async () => {
  mkdirSync(join(appData, 'vitrail'));
  writeFileSync(join(appData, 'vitrail/glfw-3.4.bin.WIN64.zip'), archive.subarray(1));
  const { status, stderr } = await onWindows(MAIN, VIEW);
  expect([status, filesKept()]).toEqual([3, ['glfw-3.4.bin.WIN64.zip']]);
  expect(stderr).toMatch(/WIN64.zip is not GLFW's release/);
});

test('a Node that could not load the release does not fetch it', async () => {
  const other = { architecture: 'mips' };
  expectFailure(await onWindows(START, VIEW, other), 3, /is not installed.* has no release for/);
  expect(requests).toEqual([]);
});
