import type { Scene } from '../scene/scene.ts';

/** Generated when opened, from seeded numbers, so they are the same everywhere. */
export const DEMOS = new Map<string, () => Promise<Scene>>([
  ['demo:splats', async () => (await import('./blossom-island.ts')).blossomIsland()],
  ['demo:tiles', async () => (await import('./archipelago.ts')).archipelago()],
  ['demo:triangle', async () => (await import('./triangle.ts')).triangle()],
  ['demo:mesh', async () => (await import('./mesh.ts')).meshDemo()],
]);
