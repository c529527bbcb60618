// `npm test`: sets up, and then runs jest. Arguments go to jest.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { inProject } from './project.js';
import { handOver, setUp } from './set-up.js';

const program = (title, apt, dnf, pacman) => ({
  title,
  find: () => spawnSync('sh', ['-c', `command -v ${title}`]).status === 0,
  packages: { apt, dnf, pacman },
});

const TOOLS = [
  program('Xvfb', 'xvfb', 'xorg-x11-server-Xvfb', 'xorg-server-xvfb'),
  program('xdotool', 'xdotool', 'xdotool', 'xdotool'),
  program('openbox', 'openbox', 'openbox', 'openbox'),
  program('xclip', 'xclip', 'xclip', 'xclip'),
  program('gcc', 'gcc', 'gcc', 'gcc'),
  {
    title: 'C headers',
    find: () => existsSync('/usr/include/stdio.h'),
    packages: { apt: 'libc6-dev', dnf: 'glibc-devel', pacman: 'glibc' },
  },
  {
    title: 'Vulkan headers',
    find: () => existsSync('/usr/include/vulkan/vulkan_core.h'),
    packages: { apt: 'libvulkan-dev', dnf: 'vulkan-headers', pacman: 'vulkan-headers' },
  },
];

await setUp(({ LOADER, DRIVER, GLFW_LIBRARY, LAYER }) => [
  LOADER,
  DRIVER,
  GLFW_LIBRARY,
  LAYER,
  ...TOOLS,
]);
const jest = [
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  inProject('node_modules/jest/bin/jest.js'),
];
handOver([...jest, ...process.argv.slice(2)], inProject(''));
