// Tiled's blend modes, as W3C's "Compositing and Blending Level 1" defines them.
import type { Rgba } from '../core/colour.ts';
import type { LayerStyle } from '../scene/tiles/tile-map.ts';
import { blend, OVER, STRAIGHT_OVER } from './blend.ts';
import { saturate, unpremultiply } from './surface.ts';

type BlendMode = LayerStyle['blendMode'];
type Mix = (below: number, above: number) => number;

const screen: Mix = (below, above) => below + above - below * above;

const hardLight: Mix = (below, above) =>
  above <= 0.5 ? below * 2 * above : screen(below, 2 * above - 1);

const softLight: Mix = (below, above) => {
  if (above <= 0.5) return below - (1 - 2 * above) * below * (1 - below);
  const lifted = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : Math.sqrt(below);
  return below + (2 * above - 1) * (lifted - below);
};

const MIXES: Record<Exclude<BlendMode, 'normal' | 'add'>, Mix> = {
  multiply: (below, above) => below * above,
  screen,
  overlay: (below, above) => hardLight(above, below),
  darken: Math.min,
  lighten: Math.max,
  'color-dodge': (below, above) => (below === 0 ? 0 : Math.min(below / (1 - above), 1)),
  'color-burn': (below, above) => (below === 1 ? 1 : 1 - Math.min((1 - below) / above, 1)),
  'hard-light': hardLight,
  'soft-light': softLight,
  difference: (below, above) => Math.abs(below - above),
  exclusion: (below, above) => below + above - 2 * below * above,
};

/** Both colours, and the result, are premultiplied. */
export function composite(mode: BlendMode, above: Rgba, below: Rgba): Rgba {
  if (mode === 'normal') return blend(OVER, above, below);
  if (mode === 'add') {
    const sum = (channel: number): number => Math.min(above[channel] + below[channel], 1);
    return [sum(0), sum(1), sum(2), blend(OVER, above, below)[3]];
  }
  const [top, bottom] = [unpremultiply(above), unpremultiply(below)];
  // Where there is nothing below to mix with, the colour above stays as it is.
  const mixed = (channel: number): number =>
    (1 - below[3]) * top[channel] +
    below[3] * MIXES[mode](saturate(bottom[channel]), saturate(top[channel]));
  return blend(STRAIGHT_OVER, [mixed(0), mixed(1), mixed(2), above[3]], below);
}
