// A script stands in for brew. It links this system's libraries into its prefix, under macOS's names.
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { inProject } from '../../scripts/project.js';
import { folderWith } from '../support/files.ts';
import { pathOfLibrary, runOn } from '../support/other-system.js';
import { MAIN } from '../support/vitrail.ts';

const START = inProject('scripts/start.js');

function newMac(files = {}) {
  const prefix = folderWith({
    'lib/.keep': '',
    'bin/brew': `#!/bin/sh
      echo "$@" >> "$HOMEBREW_PREFIX/log"
      for name; do case $name in
        vulkan-loader) /bin/ln -s ${pathOfLibrary('libvulkan.so.1')} "$HOMEBREW_PREFIX/lib/libvulkan.1.dylib";;
        glfw) /bin/ln -s ${pathOfLibrary('libglfw.so.3')} "$HOMEBREW_PREFIX/lib/libglfw.3.dylib";;
      esac; done`,
    ...files,
  });
  chmodSync(join(prefix, 'bin/brew'), 0o755);
  const env = { HOMEBREW_PREFIX: prefix, HOME: folderWith(), PATH: join(prefix, 'bin') };
  const log = join(prefix, 'log');
  return {
    prefix,
    asked: () => (existsSync(log) ? readFileSync(log, 'utf8') : ''),
    run: (program, line, more = {}) =>
      runOn({ platform: 'darwin' }, [program, ...line.split(' '), '--validate'], {
        ...env,
        ...more,
      }),
  };
}

const NO_LOADER = { VITRAIL_VULKAN: '' };

test('npm start installs Vulkan, and GLFW only once there is a window to open', async () => {
  const { run, asked } = newMac();
  expect((await run(START, 'probe demo:triangle --pixel 0,0', NO_LOADER)).status).toBe(0);
  expect(asked()).toBe('install vulkan-loader molten-vk\n');
  expect((await run(START, 'absent.ply', NO_LOADER)).stderr).toMatch(/absent.ply: no such file/);
  expect(asked()).toBe('install vulkan-loader molten-vk\ninstall glfw\n');
});

test('with no Homebrew, only a command that draws fails, and says what to get', async () => {
  const { run } = newMac();
  const bare = { ...NO_LOADER, PATH: folderWith() };
  expect((await run(START, 'info demo:triangle', bare)).status).toBe(0);
  expect(await run(START, 'probe demo:triangle --pixel 0,0', bare)).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/brew\.sh\), run: brew install vulkan-loader molten-vk\n$/),
  });
});

test("Homebrew's layer loads, though its manifest gives no folder", async () => {
  const name = 'vulkan/explicit_layer.d/VkLayer_khronos_validation.json';
  const manifest = JSON.parse(readFileSync(`/usr/share/${name}`, 'utf8'));
  const library = pathOfLibrary(manifest.layer.library_path);
  manifest.layer.library_path = 'libVkLayer_khronos_validation.dylib';
  const { run, prefix } = newMac({ [`share/${name}`]: JSON.stringify(manifest) });
  symlinkSync(library, join(prefix, 'lib', manifest.layer.library_path));
  // The loader lists that manifest before the system's own.
  const listed = { XDG_DATA_DIRS: `${prefix}/share:/usr/share` };
  const probe = (more) => run(MAIN, 'probe demo:triangle --pixel 0,0', { ...listed, ...more });
  expect(await probe()).toMatchObject({ status: 0, stderr: '' });
  expect((await probe({ HOMEBREW_PREFIX: folderWith() })).stderr).toMatch(/did not load.*dylib/);
});
