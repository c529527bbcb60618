import {
  DRIVER,
  GLFW_LIBRARY,
  installAdvice,
  LAYER,
  LOADER,
  systemInstaller,
} from '../../app/gpu/requirements.ts';
import { readFileSync } from 'node:fs';
import { libraryPaths } from '../../app/native/ffi.ts';
import { GLFW_NAMES } from '../../app/native/glfw.ts';
import { LOADER_NAMES } from '../../app/native/loader.ts';
import { inProject } from '../../scripts/project.js';
import { fileWith } from '../support/files.ts';
import { expectFailure, vitrail } from '../support/vitrail.ts';

const EVERYTHING = [LOADER, DRIVER, GLFW_LIBRARY, LAYER];

test.each([
  ['linux', 'ID=debian', 'apt'],
  ['linux', 'ID=linuxmint\nID_LIKE="ubuntu debian"', 'apt'],
  ['linux', 'ID="rocky"\nID_LIKE="rhel centos fedora"', 'dnf'],
  ['linux', 'ID=manjaro\nID_LIKE=arch', 'pacman'],
  ['linux', 'NAME="not debian"\nID=nixos', undefined],
  ['darwin', '', 'brew'],
  ['win32', '', 'winget'],
])('%s with %j installs through %s', (platform, osRelease, installer) =>
  expect(systemInstaller(platform, osRelease)).toBe(installer),
);

test.each(['apt', 'dnf', 'pacman', 'brew', 'winget'])('the manual has the command for %s', (name) =>
  expect(readFileSync(inProject('docs/install.md'), 'utf8')).toContain(
    `\`${installAdvice(EVERYTHING, name)[0]}\``,
  ),
);

test('what a package cannot settle gets a line of its own', () => {
  expect(installAdvice([LOADER, GLFW_LIBRARY], 'winget')).toEqual([
    expect.stringMatching(/^Vulkan loader: .*driver/),
    expect.stringMatching(/^GLFW: .*(WIN64\.zip|glfw3\.dll)/),
  ]);
  expect(installAdvice([DRIVER], 'pacman')[1]).toMatch(/vulkan-radeon/);
  expect(installAdvice([DRIVER], 'apt')).toHaveLength(1);
});

test("macOS also looks in Homebrew's folders", () => {
  expect(libraryPaths(LOADER_NAMES, 'darwin')).toEqual(
    ['', '/opt/homebrew/lib/', '/usr/local/lib/'].map((folder) => `${folder}libvulkan.1.dylib`),
  );
  expect(libraryPaths(GLFW_NAMES, 'win32')).toEqual(['glfw3.dll']);
  expect(libraryPaths(GLFW_NAMES, 'freebsd')).toEqual(['libglfw.so.3']);
});

test('a library that a setting names is blamed on that setting, with the cause [needs Linux]', () => {
  const path = fileWith('libvulkan.so', 'not a library');
  const result = vitrail(['probe', 'demo:triangle', '--pixel', '0,0'], {
    env: { VITRAIL_VULKAN: path },
  });
  expectFailure(result, 3, /from VITRAIL_VULKAN\) did not load: .*file too short/);
  expectFailure(vitrail([], { env: { VITRAIL_GLFW: 'libc.so.6' } }), 3, /has no glfwInit/);
});
