// A test's own process.env never reaches C, so what the loader and GLFW read is set here.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prepareLoader } from '../../dist/gpu/loader-settings.js';
import { layerEnvironment, validationLayerVersion } from '../../dist/gpu/validation-layer.js';
import { startDisplay } from './display.js';
import { isLinux } from './needs.js';

export default async function setUp() {
  const layerVersion = validationLayerVersion();
  if (!layerVersion) throw new Error('The tests need the Khronos validation layer.');
  prepareLoader();
  Object.assign(process.env, layerEnvironment(layerVersion));
  process.env.VITRAIL_TEST_FOLDER = mkdtempSync(join(tmpdir(), 'vitrail-test-'));
  if (!isLinux) return;
  globalThis.display = await startDisplay();
  process.env.DISPLAY = globalThis.display.name;
  delete process.env.WAYLAND_DISPLAY;
}
