// What `info` and the window's panel say about an opened file.
import type { Box, Vec3 } from '../core/geometry.ts';
import { counted, grouped } from '../core/text.ts';
import { standingAxes } from '../scene/axes.ts';
import { mapAxes } from '../scene/positions.ts';
import { COUNTED_THING, countOf, sceneBounds, type Scene } from '../scene/scene.ts';
import type { Opened } from './open.ts';

export interface Summary {
  readonly kind: Scene['kind'];
  readonly format: string;
  readonly count: number;
  readonly bounds: Box;
  readonly axes?: string;
  /** The unit vector that is taken as up. A map has none. */
  readonly up?: Vec3;
  readonly shDegree?: number;
  readonly antialiasVariance?: number;
  readonly frames?: number;
  readonly layers?: readonly string[];
  readonly skipped?: number;
  readonly notes: readonly string[];
}

export function summarise({ scene, format, notes, skipped, sequence }: Opened): Summary {
  return {
    kind: scene.kind,
    format,
    count: countOf(scene),
    bounds: sceneBounds(scene),
    ...(scene.kind === 'tiles'
      ? { layers: scene.layers.map(({ name }) => name) }
      : { axes: standingAxes(scene), up: mapAxes((axis) => scene.up[axis] + 0) }),
    ...(scene.kind === 'splats' && {
      shDegree: scene.shDegree,
      antialiasVariance: scene.antialiasVariance,
    }),
    frames: sequence?.frames,
    skipped,
    notes,
  };
}

const DIRECTIONS: Record<string, string> = {
  R: 'right',
  L: 'left',
  U: 'up',
  D: 'down',
  F: 'forward',
  B: 'back',
};

/** Enough decimals to tell the two ends apart, however far from the origin they are. */
function corner(point: Vec3, { min, max }: Box): string {
  const extent = Math.max(...max.map((high, axis) => high - min[axis])) || 1;
  const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(extent)), 0), 20);
  return point.map((value) => Number(value.toFixed(decimals))).join(', ');
}

/** The summary for people, as names and values. */
export function factsOf(summary: Summary): (readonly [name: string, value: string])[] {
  const { kind, format, count, bounds, axes, shDegree, antialiasVariance, frames, layers } =
    summary;
  const facts = {
    Holds: counted(count, COUNTED_THING[kind]),
    Format: format,
    Frames: frames && grouped(frames),
    Harmonics: shDegree === undefined ? undefined : `degree ${shDegree}`,
    'Anti-aliased': antialiasVariance && `variance ${antialiasVariance}`,
    Layers: layers && grouped(layers.length),
    Axes: axes && Array.from(axes, (letter) => DIRECTIONS[letter]).join(', '),
    From: corner(bounds.min, bounds),
    To: corner(bounds.max, bounds),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value] as const] : []));
}
