// `npm run other-gpus`: has AMD's compiler build the pipelines, and translates the shaders to Metal.
// Neither needs the hardware. The last line is "N passed, N failed".
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { program, setUp } from './set-up.js';

const DRIVERS = '/usr/share/vulkan/icd.d';
const radeonManifests = () =>
  (existsSync(DRIVERS) ? readdirSync(DRIVERS) : [])
    .filter((name) => name.startsWith('radeon_icd'))
    .map((name) => join(DRIVERS, name));

const RADV = {
  title: "Mesa's driver for AMD",
  find: () => radeonManifests()[0],
  packages: { apt: 'mesa-vulkan-drivers', dnf: 'mesa-vulkan-drivers', pacman: 'vulkan-radeon' },
};
const SPIRV_CROSS = program('spirv-cross', 'spirv-cross', undefined, 'spirv-cross');

await setUp(({ LOADER, LAYER }) => [LOADER, LAYER, RADV, SPIRV_CROSS]);
const { buildPipelinesFor } = await import('./other-gpus/amd.js');
const { SHADER_PATHS, toMetal } = await import('./other-gpus/spirv-cross.js');

const counts = { passed: 0, failed: 0 };
async function check(name, work) {
  try {
    const result = await work();
    if (result) console.log(`${name}: ${result}`);
    counts.passed++;
  } catch (error) {
    console.log(`FAILED ${name}: ${error.message}`);
    counts.failed++;
  }
}

for (const path of SHADER_PATHS) await check(`${path} in Metal`, () => void toMetal(path));
console.log(`Metal: ${counts.passed} of ${SHADER_PATHS.length} shaders were translated`);

// GCN 4, RDNA 2 and RDNA 3.
for (const family of ['polaris10', 'navi21', 'gfx1100'])
  await check(`AMD ${family}`, () => buildPipelinesFor(family, radeonManifests()));

console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed ? 1 : 0;
