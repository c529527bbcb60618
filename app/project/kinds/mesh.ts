import { drawMesh } from '../../reference/meshes.ts';
import { countTriangles, type MeshScene } from '../../scene/mesh.ts';
import type { Kind } from './kind.ts';
import { loadEach, placedBounds, placedDetails } from './spatial.ts';

export const mesh: Kind<MeshScene> = {
  unit: 'triangle',
  count: countTriangles,
  bounds: placedBounds,
  details: placedDetails,
  animation: ({ duration }) => ({ duration, differs: () => duration > 0 }),
  modes: ['colour', 'depth'],
  tools: [],
  offers: () => ({}),
  obeys: ['blend', 'filter', 'addressing'],
  async load(context, parts) {
    const { loadMesh } = await import('../../render/mesh/renderer.ts');
    return loadEach(parts, (part) => loadMesh(context, part));
  },
  paint(surface, parts) {
    for (const part of parts) if (!part.view.object.isHidden) drawMesh(surface, part);
  },
};
