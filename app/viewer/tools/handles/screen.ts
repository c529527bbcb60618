// The picture as tools draw on it.
import { project, type PerspectiveCamera } from '../../../core/camera.ts';
import type { Size, Vec3 } from '../../../core/geometry.ts';
import { around, box, COLOURS, line, type Point, type Shape } from '../../../ui/shapes.ts';

const DOT = 5;

/** Takes the scene's coordinates to the window's points. */
export class Screen {
  constructor(
    readonly camera: PerspectiveCamera,
    readonly size: Size,
    readonly left: number,
  ) {}

  depthOf(point: Vec3): number {
    return project(this.camera, this.size, point)[2];
  }

  /** Undefined behind the near plane. */
  at(point: Vec3): Point | undefined {
    return this.depthOf(point) >= this.camera.near ? this.onPlane(point) : undefined;
  }

  /** How long one of the window's points is, at this place's depth. */
  unitAt(point: Vec3): number {
    const { top, bottom } = this.camera.slopes;
    return (this.depthOf(point) * (bottom - top)) / this.size.height;
  }

  /** A line through these places, cut off where it passes behind the near plane. */
  trace(places: readonly Vec3[]): Point[][] {
    const pieces: Point[][] = [[]];
    const clearances = places.map((each) => this.depthOf(each) - this.camera.near);
    places.forEach((place, i) => {
      if (i > 0 && clearances[i] > 0 !== clearances[i - 1] > 0) {
        const share = clearances[i] / (clearances[i] - clearances[i - 1]);
        const crossing = place.map((each, k) => each + share * (places[i - 1][k] - each)) as Vec3;
        if (clearances[i] > 0) pieces.push([]);
        pieces.at(-1)!.push(this.onPlane(crossing));
      }
      if (clearances[i] > 0) pieces.at(-1)!.push(this.onPlane(place));
    });
    return pieces.filter((piece) => piece.length > 1);
  }

  /** With a dark edge, so that it shows on any picture. */
  lines(places: readonly Vec3[], colour: string, width = 1.5): Shape[] {
    return this.trace(places).flatMap((piece) => edged(piece, colour, width));
  }

  dot(place: Vec3, colour: string): Shape[] {
    const at = this.at(place);
    return at ? [box(around(at, DOT), colour, DOT, COLOURS.page)] : [];
  }

  private onPlane(point: Vec3): Point {
    const [x, y] = project(this.camera, this.size, point);
    return [this.left + x, y];
  }
}

export const edged = (points: readonly Point[], colour: string, width: number): Shape[] => [
  line(points, '#000000b0', width + 2.5),
  line(points, colour, width),
];
