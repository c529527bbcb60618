// `npm run test:xr`: runs spec/xr/*.xr.ts against Monado. Arguments go to jest.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { inProject } from './project.js';
import { program, setUp } from './set-up.js';
import { setUpMonado } from './xr/monado.js';

const header = (title, apt) => ({
  title,
  find: () => existsSync(`/usr/include/${title}`),
  packages: { apt },
});

const TOOLS = [
  program('Xvfb', 'xvfb'),
  program('xdotool', 'xdotool'),
  program('openbox', 'openbox'),
  program('gcc', 'gcc'),
  header('stdio.h', 'libc6-dev'),
  header('vulkan/vulkan_core.h', 'libvulkan-dev'),
  program('unshare', 'util-linux'),
  program('ip', 'iproute2'),
];

/**
 * Monado's scripted headset listens on every address, so the tests get a network that has only
 * loopback. From there an X server cannot see which displays are taken, so it gets its own sockets.
 */
const ISOLATE = [
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  ...['--net', '--mount', 'sh', '-c'],
  'ip link set lo up && mkdir -p /tmp/.X11-unix && mount -t tmpfs none /tmp/.X11-unix && exec "$@"',
  'sh',
];

let monado;
try {
  await setUp(({ LOADER, DRIVER, GLFW_LIBRARY, LAYER }) => [
    ...[LOADER, DRIVER, GLFW_LIBRARY, LAYER],
    ...TOOLS,
  ]);
  monado = setUpMonado();
} catch (error) {
  console.error(`Monado could not be set up: ${error.message}`);
  process.exit(3);
}
const jest = [
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  inProject('node_modules/jest/bin/jest.js'),
  '--testMatch=**/*.xr.ts',
  '--runInBand',
];
const { status } = spawnSync(
  'unshare',
  [...ISOLATE, monado.node, ...jest, ...process.argv.slice(2)],
  { cwd: inProject(''), stdio: 'inherit', env: { ...process.env, ...monado.env } },
);
process.exitCode = status ?? 1;
