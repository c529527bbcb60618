// Finds the splats or points whose centres lie behind a shape that was drawn on the picture.
import type { Rectangle } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { Projector, type Sight } from './projector.ts';
import { eachRun, type Shown } from './runs.ts';
import { reaches, type Surface } from './surface.ts';

export interface Stencil extends Sight {
  /** In whole pixels. */
  readonly area: Rectangle;
  /** A byte for each of its pixels, row by row: 0 outside the shape. */
  readonly covers: Uint8Array;
  /** For the same pixels: the depth of a mesh, behind which nothing is taken. */
  readonly walls?: Float32Array;
}

/** Given a surface, only those that it shows. */
export function eachInStencil(
  shown: Shown,
  stencil: Stencil,
  surface: Surface | undefined,
  job: Job,
  found: (index: number) => void,
): Promise<void> {
  const projector = new Projector(shown, stencil);
  const { area, covers, walls } = stencil;
  const { width, height } = area;
  const { isDrawn } = shown;
  return eachRun(shown, { sides: projector.sidesOf(area) }, job, 'Selecting', (first, end) => {
    for (let index = first; index < end; index++) {
      if (!projector.centre(index)) continue;
      const x = projector.x - area.x;
      const y = projector.y - area.y;
      if (x < 0 || y < 0 || x >= width || y >= height) continue;
      const pixel = (y | 0) * width + (x | 0);
      if (!covers[pixel] || (walls && !reaches(projector, index, walls[pixel]))) continue;
      if ((!surface || surface.shows(projector, index)) && isDrawn(index)) found(index);
    }
  });
}
