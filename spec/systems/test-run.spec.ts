import { spawnSync } from 'node:child_process';
import { inProject } from '../../scripts/project.js';
import { folderWith } from '../support/files.ts';

test('off Linux, npm test needs no X server or compiler, and says what it did not run', () => {
  const specs = ['spec/stepper/triangle', 'spec/native/bindings'];
  const { status, stderr } = spawnSync(
    process.execPath,
    [inProject('scripts/test.js'), '-i', ...specs],
    {
      env: {
        ...process.env,
        VITRAIL_TEST_SYSTEM: 'darwin',
        DISPLAY: '',
        // Windows looks for its own libraries there.
        ...(process.platform !== 'win32' && { PATH: folderWith() }),
      },
      encoding: 'utf8',
    },
  );
  expect(stderr).toMatch(/Tests: +\d+ skipped, \d+ passed/);
  expect(stderr).toMatch(/bindings.spec.ts: every struct's layout .* \[needs Linux\]\n/);
  expect(stderr).toMatch(/triangle.spec.ts: every test \[needs X11\]\n/);
  expect(status).toBe(0);
});
