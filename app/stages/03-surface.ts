import { sizeText } from '../core/geometry.ts';
import { vkDestroySurfaceKHR, type VkSurfaceKHR } from '../native/vulkan.ts';
import { Window } from '../native/window.ts';
import type { HasInstance } from './01-instance.ts';
import type { HasSize, Stage } from './stage.ts';

export interface HasSurface {
  readonly window: Window;
  readonly surface: VkSurfaceKHR;
}

export const surfaceStage: Stage<HasInstance & HasSize, HasSurface> = {
  name: 'surface',
  needsWindow: true,
  chapter: 'Window surface',
  explanation:
    'Vulkan itself knows nothing of windows. GLFW opens one, and wraps it in a surface with ' +
    "the extension that suits this window system. The surface comes before the device's choice " +
    'because not every device can show pictures on every screen.',

  run({ instance, title = 'vitrail', size, windowSettings }, scope) {
    const window = new Window(scope, title, size, windowSettings);
    const surface = window.createSurface(instance);
    scope.defer('VkSurfaceKHR window', () => vkDestroySurfaceKHR(instance, surface));
    return { window, surface };
  },

  describe: ({ window }) => ({
    framebuffer: sizeText(window.framebufferSize),
    'content scale': window.contentScale,
  }),
};
