// Windows has no package of GLFW, so vitrail keeps the library from GLFW's own release.
import { inUsersCache } from './folders.ts';

export const GLFW_RELEASE = {
  url: 'https://github.com/glfw/glfw/releases/download/3.4/glfw-3.4.bin.WIN64.zip',
  sha256: '54efa829400f2a0537f742b2b3bdd74e437bb4f2f048e4b7d3c5557d11a611e6',
  architecture: 'x64',
  /** Of its builds, this one needs no Visual C++ runtime installed. */
  entry: 'glfw-3.4.bin.WIN64/lib-static-ucrt/glfw3.dll',
};

export const cachedGlfw = (): string => inUsersCache('glfw-3.4', 'glfw3.dll');

/** Where a user who has no network here can put the release. */
export const savedGlfwRelease = (): string => inUsersCache('glfw-3.4.bin.WIN64.zip');
