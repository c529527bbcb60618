import type { FlatCamera } from '../../core/camera.ts';
import { clamp, type Rectangle, type Size } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import type { ShotOptions } from '../../project/shot.ts';
import type { Navigation } from './navigation.ts';
import { Tween, type Pace } from './tween.ts';

const ZOOM_A_STEP = 2 ** (1 / 4);
const MOST_MAGNIFICATION = 128;
const ROOM_AROUND = 1.25;
const PIXELS_A_SECOND = 700;

/** The middle of the view, and map pixels to a pixel. Eased together, they hold a zoom's anchor still. */
const fitted = ({ x, y, width, height }: Rectangle, size: Size): number[] => [
  x + width / 2,
  y + height / 2,
  Math.max(width / size.width, height / size.height),
];

export class Pan implements Navigation {
  framedFor?: Size;
  hasParallax = true;
  private readonly tween: Tween;
  private readonly focus: [number, number] = [0, 0];
  private readonly cameras: [FlatCamera] = [
    { kind: 'flat', region: { x: 0, y: 0, width: 1, height: 1 }, eyeOffset: 0 },
  ];

  constructor(
    public bounds: Rectangle,
    size: Size,
    region = bounds,
  ) {
    this.tween = new Tween(fitted(region, size));
  }

  private goTo(goal: readonly number[], pace?: Pace): void {
    this.framedFor = undefined;
    this.tween.goTo(goal, pace);
  }

  /** Pixels to a map pixel. */
  get zoomNow(): number {
    return 1 / this.tween.now[2];
  }

  get zoomGoal(): number {
    return 1 / this.tween.goal[2];
  }

  zoomRange(size: Size): [least: number, most: number] {
    return [1 / Math.max(4 * fitted(this.bounds, size)[2], 1), MOST_MAGNIFICATION];
  }

  /** The map pixel at a pixel of the picture. */
  onMap(atX: number, atY: number, { width, height }: Size): [x: number, y: number] {
    const [x, y, scale] = this.tween.now;
    return [x + (atX - width / 2) * scale, y + (atY - height / 2) * scale];
  }

  zoomTo(zoom: number): void {
    const [x, y] = this.tween.goal;
    this.goTo([x, y, 1 / zoom]);
  }

  /**
   * Centres on `box`, clear of what covers this much of each side. The zoom stays, unless the box
   * would not fit or the map is seen from afar.
   */
  show(box: Rectangle, { width, height }: Size, covered = 0): void {
    const [x, y, tightest] = fitted(box, {
      width: Math.max(width - 2 * covered, width / 3),
      height,
    });
    this.goTo([x, y, Math.max(Math.min(this.tween.goal[2], 1), ROOM_AROUND * tightest)], 'travel');
  }

  drag(dx: number, dy: number): void {
    const [x, y, scale] = this.tween.goal;
    this.goTo([x - dx * scale, y - dy * scale, scale]);
  }

  zoom(steps: number, atX: number, atY: number, size: Size): void {
    const [x, y, scale] = this.tween.goal;
    const farthest = Math.max(1 / this.zoomRange(size)[0], scale);
    const next = clamp(scale / ZOOM_A_STEP ** steps, 1 / MOST_MAGNIFICATION, farthest);
    const [fromX, fromY] = [atX - size.width / 2, atY - size.height / 2];
    this.goTo([x + fromX * (scale - next), y + fromY * (scale - next), next]);
  }

  fly(right: number, up: number, forward: number, size: Size): void {
    this.drag(-right * PIXELS_A_SECOND, forward * PIXELS_A_SECOND);
    if (up) this.zoom(8 * up, size.width / 2, size.height / 2, size);
  }

  frame(size: Size): void {
    this.goTo(fitted(this.bounds, size), 'travel');
    this.framedFor = size;
  }

  refit(size: Size): void {
    this.frame(size);
  }

  /** A map pixel to a pixel, with their edges lined up. */
  showActualSize({ width, height }: Size): void {
    const [x, y] = this.tween.goal;
    this.goTo([Math.round(x) + (width % 2) / 2, Math.round(y) + (height % 2) / 2, 1], 'travel');
  }

  advance(seconds: number): boolean {
    return this.tween.advance(seconds);
  }

  aim(view: View, size: Size): void {
    const { now } = this.tween;
    const { region } = this.cameras[0];
    region.width = size.width * now[2];
    region.height = size.height * now[2];
    region.x = now[0] - region.width / 2;
    region.y = now[1] - region.height / 2;
    this.focus[0] = now[0];
    this.focus[1] = now[1];
    this.cameras[0].focus = this.hasParallax ? this.focus : undefined;
    view.cameras = this.cameras;
  }

  options(size: Size): ShotOptions {
    const [x, y, scale] = this.tween.goal;
    const [width, height] = [size.width * scale, size.height * scale];
    const region = { x: x - width / 2, y: y - height / 2, width, height };
    return { region, parallax: this.hasParallax };
  }
}
