// Drives a real window on a display of its own, with xdotool, and reads the screen back.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import koffi from 'koffi';
import { startDisplay } from './display.js';
import { everyTestNeeds } from './needs.js';

everyTestNeeds('X11');

/** Under jest, process.env is a copy that C never sees. */
const setenv = (...args) =>
  koffi.load('libc.so.6').func('setenv', 'int', ['str', 'str', 'int'])(...args);

export async function until(check, what = String(check)) {
  for (const start = Date.now(); Date.now() - start < 30_000; await setTimeout(10)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`it never came true: ${what}`);
}

/** Windows that this process opens go to the new display until it is stopped. */
export async function startDesktop(screen = '1600x1000x24') {
  const folder = mkdtempSync(join(tmpdir(), 'vitrail-screen-'));
  const display = await startDisplay(screen, '-fbdir', folder, '-nocursor');
  const before = process.env.DISPLAY ?? '';
  setenv('DISPLAY', display.name, 1);
  // Recent files and unsaved work stay out of the user's own.
  process.env.VITRAIL_STATE = join(folder, 'state');
  const run = async (program, ...args) =>
    (
      await promisify(execFile)(program, args.map(String), {
        env: { ...process.env, DISPLAY: display.name },
      })
    ).stdout;

  return {
    name: display.name,
    run,
    /** Xvfb keeps its screen in this file, in the XWD format, as blue, green, red and a spare. */
    screenshot({ x, y, width, height }) {
      const file = readFileSync(join(folder, 'Xvfb_screen0'));
      const [start, rowBytes] = [
        file.readUInt32BE(0) + 12 * file.readUInt32BE(76),
        file.readUInt32BE(48),
      ];
      const pixels = new Uint8Array(4 * width * height).fill(255);
      for (let i = 0; i < width * height; i++) {
        const at = start + (y + Math.floor(i / width)) * rowBytes + 4 * (x + (i % width));
        for (let k = 0; k < 3; k++) pixels[4 * i + k] = file[at + 2 - k];
      }
      return { width, height, pixels };
    },
    stop() {
      setenv('DISPLAY', before, 1);
      display.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Where a window's inside is on the screen. */
export async function insideOf({ run }, id) {
  const valuesIn = (text) => Object.fromEntries(text.split('\n').map((line) => line.split('=')));
  const { WIDTH, HEIGHT } = valuesIn(await run('xdotool', 'getwindowgeometry', '--shell', id));
  // Only the pointer says where a window's inside is, past the frame that the manager adds.
  const before = valuesIn(await run('xdotool', 'getmouselocation', '--shell'));
  const { X, Y } = valuesIn(
    await run(
      'xdotool',
      'mousemove',
      '--window',
      id,
      0,
      0,
      'getmouselocation',
      '--shell',
      'mousemove',
      before.X,
      before.Y,
    ),
  );
  return { x: Number(X), y: Number(Y), width: Number(WIDTH), height: Number(HEIGHT) };
}

class Driver {
  constructor(desktop, viewer, id) {
    Object.assign(this, { desktop, viewer, id, workspace: viewer.workspace, buttons: 0 });
    const handle = viewer.handle.bind(viewer);
    viewer.handle = (event) => {
      this.buttons += Number(event.type === 'button');
      handle(event);
    };
  }

  get document() {
    return this.workspace.document;
  }

  /** Waits until the window has had the input, and has nothing left to do about it. */
  async settle() {
    const { workspace, viewer } = this;
    const isCalm = () =>
      !workspace.task && !workspace.gestures.isPending && (!viewer.tab.isBusy || this.isEverBusy);
    for (let calm = 0; calm < 3; calm = isCalm() ? calm + 1 : 0) {
      await until(isCalm);
      await setTimeout(20);
    }
  }

  async send(...args) {
    this.lastSent = args.join(' ');
    await this.desktop.run('xdotool', ...args);
    await this.settle();
  }

  at(x, y) {
    return ['mousemove', '--window', this.id, Math.round(x), Math.round(y)];
  }

  keys(...keys) {
    return this.send('key', ...keys);
  }

  /** Into a field, in place of what it holds, and then Enter. */
  async type(id, words) {
    await this.press(id);
    await this.desktop.run('xdotool', 'key', 'ctrl+a', 'type', '--delay', 1, '--', words);
    await this.keys('Return');
  }

  /** Drags through these points, with a key held if one is given. */
  async stroke([first, ...rest], held, button = 1) {
    // The window manager holds a press back for a while, and moves would overtake it.
    await this.withButton(
      ...(held ? ['keydown', held] : []),
      ...this.at(...first),
      'mousedown',
      button,
    );
    const moves = rest.flatMap((to) => this.at(...to));
    await this.withButton(...moves, 'mouseup', button, ...(held ? ['keyup', held] : []));
    await this.settle();
  }

  /** Waits until the window has seen a button go down or up. */
  async withButton(...args) {
    const before = this.buttons;
    this.lastSent = args.join(' ');
    await this.desktop.run('xdotool', ...args);
    await until(() => this.buttons > before);
  }

  /** Drags one of the active tool's handles by so many pixels. */
  dragHandle(id, [dx, dy], held) {
    const { points } = this.viewer.tab.toolbox.handles().find((handle) => handle.id === id);
    const [x, y] = points.length === 2 ? points[1] : points[points.length >> 2];
    return this.stroke(
      [
        [x, y],
        [x + dx / 2, y + dy / 2],
        [x + dx, y + dy],
      ],
      held,
    );
  }

  click(x, y, times = 1) {
    return this.send(...this.at(x, y), 'click', '--repeat', times, '--delay', 30, 1);
  }

  drag([x, y], [toX, toY], button = 1) {
    return this.stroke(
      [
        [x, y],
        [(x + toX) / 2, (y + toY) / 2],
        [toX, toY],
      ],
      undefined,
      button,
    );
  }

  /** Scrolls a widget into view with the wheel, and clicks it this far along its width. */
  async press(id, share = 0.5) {
    const { panes } = this.viewer.hud;
    const { scale } = this.workspace;
    for (;;) {
      const { pane, hit } = await until(() => panes.find(id), `a widget called ${id}`);
      const { area } = panes.layouts.get(pane);
      const overshoot =
        Math.min(hit.y - area.y, 0) + Math.max(hit.y + hit.height - area.y - area.height, 0);
      if (overshoot === 0)
        return this.click(scale * (hit.x + share * hit.width), scale * (hit.y + hit.height / 2));
      const notches = Math.ceil(Math.abs(overshoot) / 56);
      await this.send(
        ...this.at(scale * (area.x + 5), scale * (area.y + 5)),
        'click',
        '--repeat',
        notches,
        '--delay',
        1,
        overshoot > 0 ? 5 : 4,
      );
    }
  }

  /** All the words that the interface is showing. */
  get text() {
    const words = (shapes) =>
      shapes.flatMap((shape) => (shape.kind === 'clip' ? words(shape.shapes) : (shape.text ?? [])));
    return [...this.viewer.hud.panes.layouts.values()]
      .flatMap(({ shapes }) => words(shapes))
      .join(' ');
  }

  /** The inside of a window, as it is on the screen. */
  async screenshot(id = this.id) {
    const area = await insideOf(this.desktop, id);
    await this.settle();
    return this.desktop.screenshot(area);
  }

  async find(title) {
    const search = () => this.desktop.run('xdotool', 'search', '--onlyvisible', '--name', title);
    return (await until(() => search().catch(() => ''), `a window called ${title}`)).trim();
  }
}

/** Opens a window under validation, gives `use` a driver for it, and closes it as a user would. */
export async function driveWindow(openWindow, desktop, options, use) {
  let viewer, driver;
  const closed = openWindow({ validate: true, ...options }, (opened) => (viewer = opened));
  const ended = Promise.allSettled([closed]).then(() => true);
  const hasClosed = (waitMs) => Promise.race([ended, setTimeout(waitMs, false)]);
  const used = (async () => {
    await until(() => viewer?.workspace.document);
    driver = new Driver(desktop, viewer);
    driver.id = await driver.find(' - vitrail$');
    driver.isEverBusy = options.isEverBusy;
    await driver.send('windowactivate', '--sync', driver.id);
    await use(driver);
    // The first key on a new display changes its keymap, and the manager may miss it meanwhile.
    driver.lastSent = 'key alt+F4';
    while (!(await hasClosed(0))) {
      await desktop.run('xdotool', 'windowactivate', driver.id, 'key', 'alt+F4').catch(() => '');
      const isAsked = await hasClosed(driver.workspace.unsaved ? 300 : 2000).then(
        () => viewer.question,
      );
      if (isAsked) await driver.press('Quit anyway').catch(() => '');
    }
  })();
  // Before jest gives up, and starts the next test beside this window.
  const { limitMs = 50_000 } = options;
  const stuck = setTimeout(limitMs, undefined, { ref: false }).then(() => {
    throw new Error(`the window was still open, after: xdotool ${driver?.lastSent}`);
  });
  try {
    await Promise.race([Promise.all([used, closed]), stuck]);
  } finally {
    // A failed test must not leave its window for the next one.
    if (viewer) viewer.quit();
    await ended;
  }
}
