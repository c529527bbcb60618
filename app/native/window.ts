import { UnavailableError } from '../core/errors.ts';
import type { Rectangle, Size } from '../core/geometry.ts';
import type { Button, InputEvent, Key, Modifiers } from '../core/input.ts';
import type { Scope } from '../core/scope.ts';
import { printable } from '../core/text.ts';
import { check, isTraced, trace } from './calls.ts';
import { exportCallback, stringAt, stringsAt, type NativeFunction } from './ffi.ts';
import type { VkInstance, VkSurfaceKHR } from './generated/types.ts';
import { GLFW, loadGlfw, type Glfw } from './glfw.ts';

const KEYS: Partial<Record<number, Key>> = {
  32: 'space',
  65: 'a',
  67: 'c',
  68: 'd',
  69: 'e',
  73: 'i',
  79: 'o',
  81: 'q',
  83: 's',
  86: 'v',
  87: 'w',
  89: 'y',
  90: 'z',
  256: 'escape',
  257: 'enter',
  258: 'tab',
  259: 'backspace',
  261: 'delete',
  268: 'home',
  269: 'end',
  266: 'page-up',
  267: 'page-down',
  335: 'enter',
  262: 'right',
  263: 'left',
  264: 'down',
  265: 'up',
  340: 'shift',
  344: 'shift',
};
const BUTTONS: Partial<Record<number, Button>> = { 0: 'left', 1: 'right', 2: 'middle' };

const modifiers = (bits: number): Modifiers => ({
  shift: (bits & GLFW.MOD_SHIFT) !== 0,
  control: (bits & (GLFW.MOD_CONTROL | GLFW.MOD_SUPER)) !== 0,
});

function lastError(glfw: Glfw): string {
  const description = new BigUint64Array(1);
  glfw.glfwGetError(description);
  return stringAt(description[0]);
}

/** A connection to the display. There is one a process, however many windows it has. */
export class Display {
  private readonly glfw = loadGlfw();

  constructor(scope: Scope) {
    if (!this.glfw.glfwInit()) {
      throw new UnavailableError(
        `there is no display to open a window on (${lastError(this.glfw)}); ` +
          '"vitrail render" needs none',
      );
    }
    scope.defer('GLFW', () => void this.glfw.glfwTerminate());
  }

  /** The instance extensions that a surface needs on this window system. */
  get instanceExtensions(): string[] {
    const count = new Uint32Array(1);
    const names = this.glfw.glfwGetRequiredInstanceExtensions(count) as bigint | null;
    if (names) return stringsAt(names, count[0]);
    throw new UnavailableError('no Vulkan driver can draw to this display; run "vitrail doctor"');
  }

  /** Fills each window's `events`, waiting up to `seconds` for the first. */
  pumpEvents(seconds: number): void {
    if (seconds > 0) this.glfw.glfwWaitEventsTimeout(seconds);
    else this.glfw.glfwPollEvents();
  }
}

export function displayIfAny(scope: Scope): Display | undefined {
  try {
    return new Display(scope);
  } catch (error) {
    if (error instanceof UnavailableError) return undefined;
    throw error;
  }
}

function glfwCreateWindowSurface(instance: VkInstance, window: bigint): VkSurfaceKHR {
  if (isTraced()) return trace(glfwCreateWindowSurface, { instance, window });
  const surface = new BigUint64Array(1);
  const result = loadGlfw().glfwCreateWindowSurface(instance, window, null, surface) as number;
  check('glfwCreateWindowSurface', result);
  return surface[0] as VkSurfaceKHR;
}

/** A place over another window, in that one's pixels. */
export interface Dock {
  readonly host: Window;
  area: Rectangle;
}

export interface WindowSettings {
  /** Keeps the new window above its host, and leaves the keyboard there. */
  readonly dock?: Dock;
  readonly isHidden?: boolean;
}

export class Window {
  /** Callbacks only add to this queue; the frame loop empties it. */
  readonly events: InputEvent[] = [];
  /** Called at once, from within `pumpEvents`. It must not throw. */
  onExposed?: () => void;

  private readonly glfw = loadGlfw();
  readonly handle: bigint;
  private readonly width = new Int32Array(1);
  private readonly height = new Int32Array(1);
  private readonly scale = new Float32Array(1);
  private docked = '';

  constructor(scope: Scope, title: string, { width, height }: Size, settings: WindowSettings = {}) {
    const { glfw } = this;
    const { dock, isHidden } = settings;
    glfw.glfwWindowHint(GLFW.CLIENT_API, GLFW.NO_API);
    glfw.glfwWindowHint(GLFW.SCALE_TO_MONITOR, 1);
    glfw.glfwWindowHint(GLFW.VISIBLE, 0);
    glfw.glfwWindowHint(GLFW.FLOATING, Number(!!dock));
    glfw.glfwWindowHint(GLFW.FOCUS_ON_SHOW, Number(!dock));
    glfw.glfwWindowHintString(GLFW.X11_CLASS_NAME, 'vitrail');
    glfw.glfwWindowHintString(GLFW.X11_INSTANCE_NAME, 'vitrail');
    const handle = glfw.glfwCreateWindow(width, height, printable(title), null, null) as bigint;
    if (!handle) throw new UnavailableError(`the window could not be opened (${lastError(glfw)})`);
    this.handle = handle;
    // Destroying a window can still call its callbacks, so they are freed after it.
    const callbacks = scope.child('callbacks');
    scope.defer('GLFWwindow', () => void glfw.glfwDestroyWindow(handle));
    this.listen(callbacks);
    if (dock) this.follow(dock);
    if (!isHidden) glfw.glfwShowWindow(handle);
    if (dock) glfw.glfwFocusWindow(dock.host.handle);
  }

  /**
   * Takes its place again if that has moved, and otherwise stays as the user left it. Wayland
   * takes only the size, and places windows itself.
   */
  follow({ host, area }: Dock): void {
    const { glfw, handle } = this;
    const ask = (getter: NativeFunction): number[] => {
      getter(host.handle, this.width, this.height);
      return [this.width[0], this.height[0]];
    };
    const [[left, top], [across]] = [ask(glfw.glfwGetWindowPos), ask(glfw.glfwGetWindowSize)];
    const unitsAPixel = across / Math.max(1, host.framebufferSize.width);
    const [x, y, width, height] = [area.x, area.y, area.width, area.height].map((pixels) =>
      Math.round(pixels * unitsAPixel),
    );
    const place = [left + x, top + y, width, height].join();
    if (place === this.docked || width < 1 || height < 1) return;
    this.docked = place;
    glfw.glfwSetWindowSize(handle, width, height);
    glfw.glfwSetWindowPos(handle, left + x, top + y);
  }

  copyToClipboard(text: string): void {
    this.glfw.glfwSetClipboardString(this.handle, text);
  }

  /** Not from a callback: on X11 it waits for events of its own. */
  readClipboard(): string {
    return (this.glfw.glfwGetClipboardString(this.handle) as string | null) ?? '';
  }

  /** Brings it back if it is minimised. */
  restore(): void {
    if (this.minimised) this.glfw.glfwRestoreWindow(this.handle);
  }

  createSurface(instance: VkInstance): VkSurfaceKHR {
    return glfwCreateWindowSurface(instance, this.handle);
  }

  setTitle(title: string): void {
    this.glfw.glfwSetWindowTitle(this.handle, printable(title));
  }

  get minimised(): boolean {
    return this.glfw.glfwGetWindowAttrib(this.handle, GLFW.ICONIFIED) !== 0;
  }

  /** In pixels. On a HiDPI screen this may be larger than the window's size. */
  get framebufferSize(): Size {
    this.glfw.glfwGetFramebufferSize(this.handle, this.width, this.height);
    return { width: this.width[0], height: this.height[0] };
  }

  /** How much larger than usual text should be drawn. */
  get contentScale(): number {
    this.glfw.glfwGetWindowContentScale(this.handle, this.scale, null);
    return this.scale[0];
  }

  /** By place alone, a French keyboard's Ctrl-A would quit, and a German one's Ctrl-Z redo. */
  private letterAt(code: number, scancode: number): number {
    const name = (this.glfw.glfwGetKeyName(code, scancode) as string | null) ?? '';
    return /^[ -~]$/.test(name) ? name.toUpperCase().charCodeAt(0) : code;
  }

  private queuePointer(x: number, y: number): void {
    const pixels = this.framebufferSize.width;
    this.glfw.glfwGetWindowSize(this.handle, this.width, null);
    const scale = pixels / Math.max(1, this.width[0]);
    this.events.push({ type: 'pointer', x: x * scale, y: y * scale });
  }

  private listen(scope: Scope): void {
    const { events } = this;
    const on = (setter: keyof Glfw, parameters: string[], handler: NativeFunction): void => {
      const signature = { name: setter, returns: 'void', parameters: ['void *', ...parameters] };
      this.glfw[setter](this.handle, exportCallback(scope, signature, handler));
    };

    on(
      'glfwSetKeyCallback',
      ['int', 'int', 'int', 'int'],
      (_, code: number, scancode: number, action, bits: number) => {
        const [down, held] = [action !== GLFW.RELEASE, modifiers(bits)];
        const key = KEYS[down && held.control ? this.letterAt(code, scancode) : code];
        if (key) events.push({ type: 'key', key, down, ...held });
      },
    );
    on('glfwSetCharCallback', ['uint'], (_, codePoint: number) => {
      events.push({ type: 'character', text: String.fromCodePoint(codePoint) });
    });
    on(
      'glfwSetMouseButtonCallback',
      ['int', 'int', 'int'],
      (_, code: number, action, bits: number) => {
        const button = BUTTONS[code];
        if (button)
          events.push({ type: 'button', button, down: action === GLFW.PRESS, ...modifiers(bits) });
      },
    );
    on('glfwSetCursorPosCallback', ['double', 'double'], (_, x: number, y: number) => {
      this.queuePointer(x, y);
    });
    on('glfwSetScrollCallback', ['double', 'double'], (_, __, steps: number) => {
      events.push({ type: 'scroll', steps });
    });
    on('glfwSetDropCallback', ['int', 'void *'], (_, count: number, paths: bigint) => {
      events.push({ type: 'drop', paths: stringsAt(paths, count) });
    });
    on('glfwSetWindowCloseCallback', [], () => {
      events.push({ type: 'close' });
    });
    on('glfwSetWindowRefreshCallback', [], () => {
      events.push({ type: 'exposed' });
      this.onExposed?.();
    });

    // The cursor may already be over the window, and scroll or click without moving first.
    const [x, y] = [new Float64Array(1), new Float64Array(1)];
    this.glfw.glfwGetCursorPos(this.handle, x, y);
    this.queuePointer(x[0], y[0]);
  }
}
