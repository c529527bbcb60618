// `npm start`: sets up, and then runs vitrail. With no display, a view becomes a PNG.
import { existsSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { inProject } from './project.js';
import { handOver, tryToSetUp } from './set-up.js';

const { DISPLAY, WAYLAND_DISPLAY, INIT_CWD = '.' } = process.env;
const hasDisplay = process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);
// Not every command draws, so what cannot be installed stops nothing yet.
const advice = await tryToSetUp(({ LOADER, DRIVER }) => [LOADER, DRIVER]);
// vitrail itself installs GLFW, and only when it is about to open a window.
process.env.VITRAIL_INSTALL ??= '1';

const vitrail = (...args) => handOver([inProject('dist/cli/main.js'), ...args], INIT_CWD);
const { commandIn } = await import('../dist/cli/commands.js');
const args = process.argv.slice(2);
const asksForText = args.some((each) => /^(help|--help|-h|--version|-V)$/.test(each));

if (hasDisplay || asksForText || (commandIn(args) ?? 'view') !== 'view') vitrail(...args);
else {
  const { command } = await import('../dist/cli/view.js');
  const rest = args.filter((each) => each !== 'view');
  const { operands } = command.option('--validate').option('--device <name>').parseOptions(rest);
  const name = parse(operands[0] ?? 'demo').name.replace(/\W+/g, '-');
  let output = resolve(INIT_CWD, `vitrail-${name}.png`);
  for (let copy = 2; existsSync(output); copy++)
    output = resolve(INIT_CWD, `vitrail-${name}-${copy}.png`);
  if (vitrail('render', ...(operands.length ? [] : ['demo:splats']), ...rest, '-o', output)) {
    console.log(`There is no display, so the picture was drawn to ${output}`);
  }
}

const { Exit } = await import('../dist/core/errors.js');
if (process.exitCode === Exit.unavailable && advice.length > 0) console.error(advice.join('\n'));
