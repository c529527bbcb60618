import { BLACK, parseHexColour, srgbToLinear, type Rgba } from '../../core/colour.ts';
import { mapRgb } from '../../reference/surface.ts';

export const hex = (text: string): Rgba => parseHexColour(text) ?? BLACK;

export const inLinearLight = (encoded: Rgba): Rgba => mapRgb(encoded, srgbToLinear);

export const faded = ([red, green, blue]: Rgba, alpha: number): Rgba => [red, green, blue, alpha];

/** sRGB-encoded. */
export const PALETTE = {
  page: hex('#14161a'),
  card: hex('#1d2027'),
  line: hex('#343946'),
  text: hex('#e6e8ec'),
  muted: hex('#8b93a1'),
  accent: hex('#7aa2f7'),
  warm: hex('#ffb454'),
  wrong: hex('#f7768e'),
  right: hex('#9ece6a'),
};
