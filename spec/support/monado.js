// Starts Monado with its scripted headset, and moves that headset's head and hands.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import koffi from 'koffi';
import { until } from './window.js';

const PORT = 14242;
const PACKET_BYTES = 376;
const AT = { eyes: [8, 56], head: 104, usesEyes: 132, hands: [136, 256] };
const IN_EYE = { fov: 0, pose: 16 };
const IN_HAND = { trigger: 72, squeeze: 80, stick: 84, a: 108 };
const FLOATS = ['trigger', 'squeeze', 'stick'];

const NO_TURN = [0, 0, 0, 1];

/** For this process's native code too, which never sees jest's copy of process.env. */
export function setEverywhere(name, value) {
  process.env[name] = value;
  koffi.load('libc.so.6').func('setenv', 'int', ['str', 'str', 'int'])(name, value, 1);
}

function packetFor({ head = {}, eyes, hands = [] }, blank) {
  const packet = Buffer.from(blank);
  const put = (at, values) => values.forEach((each, i) => packet.writeFloatLE(each, at + 4 * i));
  const putPose = (at, { turn = NO_TURN, position }) => put(at, [...turn, ...(position ?? [])]);
  putPose(AT.head, head);
  packet[AT.usesEyes] = Number(!!eyes);
  eyes?.forEach((eye, side) => {
    put(AT.eyes[side] + IN_EYE.fov, eye.fov);
    putPose(AT.eyes[side] + IN_EYE.pose, eye);
  });
  hands.forEach((hand, side) => {
    putPose(AT.hands[side], hand);
    for (const name of FLOATS) put(AT.hands[side] + IN_HAND[name], [hand[name] ?? 0].flat());
    packet[AT.hands[side] + IN_HAND.a] = Number(!!hand.a);
  });
  return packet;
}

async function connectTo(service) {
  const socket = await until(async () => {
    if (service.exitCode !== null) throw new Error(`Monado ended:\n${service.said}`);
    const attempt = connect(PORT, '127.0.0.1');
    return once(attempt, 'connect').then(
      () => attempt,
      () => undefined,
    );
  });
  socket.setNoDelay().on('error', () => {});
  return { socket, blank: await until(() => socket.read(PACKET_BYTES)) };
}

/** Its compositor's window opens on `display`. */
export async function startMonado(display = process.env.DISPLAY) {
  const others = Object.keys(networkInterfaces()).filter((name) => name !== 'lo');
  if (!process.env.VITRAIL_TEST_MONADO || others.length > 0)
    throw new Error('Monado listens on every address; run these tests by "npm run test:xr"');

  const folder = join(process.env.VITRAIL_TEST_FOLDER, 'monado');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, 'monado'), { recursive: true });
  const config = { active: 'remote', remote: { version: 0, port: PORT, view_count: 2 } };
  writeFileSync(join(folder, 'monado/config_v0.json'), JSON.stringify(config));
  for (const name of ['XDG_RUNTIME_DIR', 'XDG_CONFIG_HOME']) setEverywhere(name, folder);
  setEverywhere('XR_CORE_VALIDATION_EXPORT_TYPE', 'none');

  const [command, ...args] = JSON.parse(process.env.VITRAIL_TEST_MONADO);
  const service = spawn(command, args, {
    env: {
      ...process.env,
      DISPLAY: display,
      XRT_NO_STDIN: '1',
      XRT_COMPOSITOR_FORCE_XCB: '1',
      XRT_COMPOSITOR_COMPUTE: '0',
      XRT_COMPOSITOR_SCALE_PERCENTAGE: '10',
      XRT_COMPOSITOR_DEFAULT_FRAMERATE: '20',
    },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  service.said = '';
  service.stderr.on('data', (text) => (service.said += text));
  const ended = once(service, 'exit');
  const stop = () => (service.kill('SIGKILL'), ended);
  try {
    const { socket, blank } = await connectTo(service);
    await until(() => existsSync(join(folder, 'monado_comp_ipc')));
    return {
      /** What is left out is at rest: the head at 1.6 m over the origin, and facing -Z. */
      set: (state = {}) => void socket.write(packetFor(state, blank)),
      stop: () => (socket.destroy(), stop()),
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
