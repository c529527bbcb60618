// Films, recent files and unsaved work, where Windows and macOS differ.
import { join } from 'node:path';
import { inProject } from '../../scripts/project.js';
import { folderWith } from '../support/files.ts';
import { runOn } from '../support/other-system.js';

test.each([
  ['darwin', 'brew install ffmpeg', 'Library/Application Support/vitrail'],
  ['win32', 'winget install Gyan.FFmpeg', 'Local/vitrail'],
])('on %s, a film says to run "%s", and state is kept in %s', async (platform, advice, state) => {
  const HOME = folderWith();
  const env = { HOME, PATH: HOME, LOCALAPPDATA: join(HOME, 'Local'), VITRAIL_STATE: '' };
  const film = ['render', 'demo:triangle', '--turntable', '2', '-o', join(HOME, 'a.mp4')];
  expect(await runOn({ platform }, [inProject('scripts/start.js'), ...film], env)).toMatchObject({
    status: 3,
    stderr: `vitrail: a film needs ffmpeg, which is not on the PATH; to get it: ${advice}\n`,
  });

  const module = JSON.stringify(inProject('dist/viewer/files/state.js'));
  const where = `import(${module}).then(({ inState }) => console.log(inState()))`;
  expect((await runOn({ platform }, ['-e', where], env)).stdout).toBe(`${join(HOME, state)}\n`);
});
