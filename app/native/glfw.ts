// The part of GLFW 3.3's C interface that vitrail uses, under GLFW's own names.
import { libraryPaths, openLibrary, type Library, type NativeFunction } from './ffi.ts';
import { cachedGlfw } from './glfw-release.ts';
import { loaderEntry } from './loader.ts';

const PROTOTYPES = {
  glfwInit: ['int'],
  glfwInitHint: ['void', 'int', 'int'],
  glfwTerminate: ['void'],
  glfwGetVersionString: ['const char *'],
  glfwGetError: ['int', 'void *'],
  glfwGetRequiredInstanceExtensions: ['void *', 'void *'],
  glfwWindowHint: ['void', 'int', 'int'],
  glfwWindowHintString: ['void', 'int', 'const char *'],
  glfwCreateWindow: ['void *', 'int', 'int', 'const char *', 'void *', 'void *'],
  glfwDestroyWindow: ['void', 'void *'],
  glfwCreateWindowSurface: ['int', 'uint64_t', 'void *', 'void *', 'void *'],
  glfwSetWindowTitle: ['void', 'void *', 'const char *'],
  glfwShowWindow: ['void', 'void *'],
  glfwFocusWindow: ['void', 'void *'],
  glfwGetWindowPos: ['void', 'void *', 'void *', 'void *'],
  glfwSetWindowPos: ['void', 'void *', 'int', 'int'],
  glfwSetWindowSize: ['void', 'void *', 'int', 'int'],
  glfwSetClipboardString: ['void', 'void *', 'const char *'],
  glfwGetClipboardString: ['const char *', 'void *'],
  glfwRestoreWindow: ['void', 'void *'],
  glfwGetWindowAttrib: ['int', 'void *', 'int'],
  glfwGetWindowSize: ['void', 'void *', 'void *', 'void *'],
  glfwGetFramebufferSize: ['void', 'void *', 'void *', 'void *'],
  glfwGetWindowContentScale: ['void', 'void *', 'void *', 'void *'],
  glfwGetKeyName: ['const char *', 'int', 'int'],
  glfwGetCursorPos: ['void', 'void *', 'void *', 'void *'],
  glfwPollEvents: ['void'],
  glfwWaitEventsTimeout: ['void', 'double'],
  glfwSetKeyCallback: ['void *', 'void *', 'void *'],
  glfwSetCharCallback: ['void *', 'void *', 'void *'],
  glfwSetMouseButtonCallback: ['void *', 'void *', 'void *'],
  glfwSetCursorPosCallback: ['void *', 'void *', 'void *'],
  glfwSetScrollCallback: ['void *', 'void *', 'void *'],
  glfwSetDropCallback: ['void *', 'void *', 'void *'],
  glfwSetWindowCloseCallback: ['void *', 'void *', 'void *'],
  glfwSetWindowRefreshCallback: ['void *', 'void *', 'void *'],
} as const;

export type Glfw = Record<keyof typeof PROTOTYPES, NativeFunction>;

export const GLFW = {
  RELEASE: 0,
  PRESS: 1,
  MOD_SHIFT: 1,
  MOD_CONTROL: 2,
  MOD_SUPER: 8,
  ICONIFIED: 0x20002,
  VISIBLE: 0x20004,
  FLOATING: 0x20007,
  FOCUS_ON_SHOW: 0x2000c,
  CLIENT_API: 0x22001,
  NO_API: 0,
  SCALE_TO_MONITOR: 0x2200c,
  X11_CLASS_NAME: 0x24001,
  X11_INSTANCE_NAME: 0x24002,
  PLATFORM: 0x50003,
  PLATFORM_X11: 0x60004,
} as const;

export const GLFW_NAMES = { linux: 'libglfw.so.3', darwin: 'libglfw.3.dylib', win32: 'glfw3.dll' };

/** Two things that GLFW can be told before it starts, from version 3.4. */
function withStartingHints(glfw: Glfw, bind: Library): Glfw {
  if (/^3\.[0-3]\./.test(glfw.glfwGetVersionString() as string)) return glfw;
  const share = bind({ name: 'glfwInitVulkanLoader', returns: 'void', parameters: ['void *'] });
  const glfwInit = (): number => {
    // It would open the Vulkan loader by its bare name, which misses Homebrew's on Apple silicon.
    share(loaderEntry());
    // It would try Wayland's default socket before DISPLAY, and open on the wrong screen.
    if (process.platform === 'linux' && !process.env.WAYLAND_DISPLAY && !process.env.WAYLAND_SOCKET)
      glfw.glfwInitHint(GLFW.PLATFORM, GLFW.PLATFORM_X11);
    return glfw.glfwInit() as number;
  };
  return { ...glfw, glfwInit };
}

let functions: Glfw | undefined;

export function loadGlfw(): Glfw {
  if (functions) return functions;
  // The checked copy comes first: Windows also looks for a bare name in the current folder.
  const cached = process.platform === 'win32' ? [cachedGlfw()] : [];
  const bind = openLibrary('GLFW', [...cached, ...libraryPaths(GLFW_NAMES)], 'VITRAIL_GLFW');
  const bound = Object.entries(PROTOTYPES).map(([name, [returns, ...parameters]]) => [
    name,
    bind({ name, returns, parameters }),
  ]);
  return (functions = withStartingHints(Object.fromEntries(bound) as Glfw, bind));
}
