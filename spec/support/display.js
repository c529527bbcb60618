import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Starts an X server with a window manager, on a display number that the server picks. */
export async function startDisplay(screen = '1600x1000x24', ...options) {
  const args = [
    '-displayfd',
    '3',
    '-screen',
    '0',
    screen,
    '-nolisten',
    'tcp',
    '-noreset',
    ...options,
  ];
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const name = `:${String((await once(server.stdio[3], 'data'))[0]).trim()}`;
  const manager = spawn('openbox', ['--startup', 'echo ready'], {
    env: { ...process.env, DISPLAY: name },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(manager.stdout, 'data');
  return { name, stop: () => [manager, server].forEach((each) => each.kill()) };
}
