// Runs vitrail as if on Windows or macOS. Linux's libraries stand in, under that system's names.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import koffi from 'koffi';
import { inProject } from '../../scripts/project.js';
import { fileWith } from './files.ts';
import { everyTestNeeds } from './needs.js';

everyTestNeeds('Linux');

/** Where the system's library of this name is. */
export function pathOfLibrary(name) {
  koffi.load(name);
  const stem = name.split('.so')[0];
  return new RegExp(`/.*/${stem}\\.so.*`).exec(readFileSync('/proc/self/maps', 'utf8'))[0];
}

/** No test reaches GLFW's real host: nothing listens on this port. */
const NO_RELEASE = { url: 'http://127.0.0.1:2/glfw.zip' };

/** Packages choose their binaries by the platform, so they are loaded before it changes. */
const preload = ({ platform, release, answer }) => `
  import { createRequire } from 'node:module';
  import { isMainThread } from 'node:worker_threads';
  import ${JSON.stringify(pathToFileURL(inProject('dist/native/ffi.js')))};
  import { GLFW_RELEASE } from ${JSON.stringify(pathToFileURL(inProject('dist/native/glfw-release.js')))};
  if (isMainThread) {
    ['sharp', '@napi-rs/canvas'].forEach(createRequire(${JSON.stringify(inProject('package.json'))}));
    Object.defineProperty(process, 'platform', { value: '${platform}' });
    Object.assign(GLFW_RELEASE, ${JSON.stringify({ ...NO_RELEASE, architecture: process.arch, ...release })});
    process.stdin.isTTY = process.stderr.isTTY = ${answer !== undefined};
  }`;

/** With an `answer` there is a terminal, at which that is typed. It does not block a test's server. */
export async function runOn(system, args, env = {}) {
  const child = spawn(process.execPath, args, {
    env: {
      ...process.env,
      VITRAIL_VULKAN: 'libvulkan.so.1',
      NODE_OPTIONS: `--import=${pathToFileURL(fileWith('system.mjs', preload(system)))}`,
      ...env,
    },
    timeout: 50_000,
  });
  child.stdin.on('error', () => {}).end(system.answer);
  const [stdout, stderr] = [child.stdout, child.stderr].map((each) => each.toArray());
  const [status] = await once(child, 'close');
  return { status, stdout: (await stdout).join(''), stderr: (await stderr).join('') };
}
