// Takes a fresh checkout to a working one. It runs before any package is installed.
import { spawnSync } from 'node:child_process';
import { inProject, isBuilt, isInstalled } from './project.js';

function fail(...lines) {
  console.error(lines.join('\n'));
  process.exit(3);
}

/** Its output goes to standard error, which keeps standard output for vitrail's results. */
const run = (command, args, shell = false) =>
  spawnSync(command, args, { cwd: inProject(''), stdio: ['inherit', 2, 2], shell }).status === 0;

/** Installs the npm packages and builds dist/, each only if it is out of date. */
export function installAndBuild() {
  if (!isInstalled()) {
    console.error('Installing npm packages');
    // `npm install --global` and `npm pack --dry-run` hand their flags down to this npm.
    const flags = '--include=dev --no-audit --no-fund --no-global --no-dry-run';
    // Through a shell, since on Windows npm is a batch file.
    if (!run(`npm ci ${flags}`, [], true)) fail('"npm ci" failed.');
  }
  if (!isBuilt()) {
    console.error('Building');
    if (!run(process.execPath, ['scripts/build.js'])) fail('The build failed.');
  }
}

/**
 * Installs what it can of `needs`, which picks from app/gpu/requirements.ts. Returns lines that
 * say what is left for the user to do, if anything is.
 */
export async function tryToSetUp(needs) {
  installAndBuild();
  const requirements = await import('../dist/gpu/requirements.js');
  const { install, installationOf } = await import('../dist/cli/install.js');
  const { examine, installAdvice, lookFor } = requirements;
  let missing = needs(requirements).filter((each) => !lookFor(each));
  const installation = installationOf(missing);
  try {
    if (installation) await install(installation);
  } catch (error) {
    return [`vitrail: ${error.message}`];
  }
  missing = missing.filter((each) => !lookFor(each));
  if (missing.length === 0) return [];
  return [
    ...missing.flatMap((each) => examine(each).problem ?? []),
    `Missing: ${missing.map(({ title }) => title).join(', ')}. To install:`,
    ...installAdvice(missing).map((line) => `  ${line}`),
  ];
}

export async function setUp(needs) {
  const left = await tryToSetUp(needs);
  if (left.length > 0) fail(...left);
}

/** A requirement that is a command, with its package for each installer. */
export const program = (title, apt, dnf, pacman) => ({
  title,
  find: () => spawnSync('sh', ['-c', `command -v ${title}`]).status === 0,
  packages: { apt, dnf, pacman },
});

/** Runs Node with these arguments in `cwd`, and ends as it does. */
export function handOver(args, cwd) {
  const { status } = spawnSync(process.execPath, args, { cwd, stdio: 'inherit' });
  process.exitCode = status ?? 1;
  return status === 0;
}
