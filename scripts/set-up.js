// Takes a fresh checkout to a working one. It runs before any package is installed.
import { spawnSync } from 'node:child_process';
import { inProject, isBuilt, isInstalled } from './project.js';

function fail(...lines) {
  console.error(lines.join('\n'));
  process.exit(3);
}

/** Its output goes to standard error, which keeps standard output for vitrail's results. */
function run(command, args) {
  const options = {
    cwd: inProject(''),
    stdio: ['inherit', 2, 2],
    shell: command === 'npm' && process.platform === 'win32',
  };
  return spawnSync(command, args, options).status === 0;
}

function installWithApt(packages) {
  const prefix = process.getuid() === 0 ? [] : ['sudo'];
  const apt = (...args) => {
    const [command, ...rest] = [
      ...prefix,
      'env',
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-qq',
      ...args,
    ];
    return run(command, rest);
  };
  console.error(`Installing missing system packages through apt: ${packages.join(' ')}`);
  // One broken source fails the update, and need not stop the install.
  apt('update');
  return apt('install', '-y', '--no-install-recommends', ...packages);
}

/** Installs the npm packages and builds dist/, each only if it is out of date. */
export function installAndBuild() {
  if (!isInstalled()) {
    console.error('Installing npm packages');
    // `npm install --global` and `npm pack --dry-run` hand their flags down to this npm.
    const flags = ['--include=dev', '--no-audit', '--no-fund', '--no-global', '--no-dry-run'];
    if (!run('npm', ['ci', ...flags])) fail('"npm ci" failed.');
  }
  if (!isBuilt()) {
    console.error('Building');
    if (!run(process.execPath, ['scripts/build.js'])) fail('The build failed.');
  }
}

/** `needs` picks from the module app/gpu/requirements.ts, which `vitrail doctor` also uses. */
export async function setUp(needs) {
  installAndBuild();
  const requirements = await import('../dist/gpu/requirements.js');
  const { lookFor, installAdvice, systemInstaller } = requirements;
  const missing = needs(requirements).filter((each) => !lookFor(each));
  if (missing.length === 0) return;
  if (systemInstaller() === 'apt' && installWithApt(missing.map((each) => each.packages.apt)))
    return;
  fail(
    `Missing: ${missing.map(({ title }) => title).join(', ')}. To install:`,
    ...installAdvice(missing).map((line) => `  ${line}`),
  );
}

/** Runs Node with these arguments in `cwd`, and ends as it does. */
export function handOver(args, cwd) {
  const { status } = spawnSync(process.execPath, args, { cwd, stdio: 'inherit' });
  process.exitCode = status ?? 1;
  return status === 0;
}
