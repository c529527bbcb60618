// `npm test`: sets up, and then runs jest. Arguments go to jest.
import { existsSync } from 'node:fs';
import { isLinux } from '../spec/support/needs.js';
import { inProject } from './project.js';
import { handOver, program, setUp } from './set-up.js';

const TOOLS = [
  program('Xvfb', 'xvfb', 'xorg-x11-server-Xvfb', 'xorg-server-xvfb'),
  program('xdotool', 'xdotool', 'xdotool', 'xdotool'),
  program('openbox', 'openbox', 'openbox', 'openbox'),
  program('xclip', 'xclip', 'xclip', 'xclip'),
  program('ffmpeg', 'ffmpeg', 'ffmpeg', 'ffmpeg'),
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

// Only the tests that run on Linux alone open windows, or use these tools.
await setUp(({ LOADER, DRIVER, GLFW_LIBRARY, LAYER }) => [
  LOADER,
  DRIVER,
  LAYER,
  ...(isLinux ? [GLFW_LIBRARY, ...TOOLS] : []),
]);
const jest = [
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  inProject('node_modules/jest/bin/jest.js'),
];
handOver([...jest, ...process.argv.slice(2)], inProject(''));
