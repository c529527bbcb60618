import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Runs the built program under validation, with no display unless `env` gives one. */
export function vitrail(args, { cwd = undefined, env = {} } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args, '--validate'], {
    cwd,
    env: { ...process.env, DISPLAY: '', ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
    timeout: 50_000,
  });
  return { status, stdout, stderr };
}

/** A failure is one line on standard error, and nothing on standard output. */
export function expectFailure(result, status, cause) {
  expect(result).toEqual({ status, stdout: '', stderr: expect.stringMatching(/^vitrail: .*\n$/) });
  expect(result.stderr).toMatch(cause);
}
