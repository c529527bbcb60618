// What a lab is. It describes panels and their draws as data; frame/ turns that into Vulkan calls.
import type { Bitmap, BlendSpace, Rgba } from '../core/colour.ts';
import { clamp, type Size } from '../core/geometry.ts';
import type { Block } from '../gpu/block.ts';
import type { Shader } from '../gpu/shaders.ts';
import type { BlendState } from '../reference/blend.ts';
import type { Vec2 } from '../reference/contribution.ts';
import type { AddressMode } from '../reference/sampler.ts';
import { listed } from '../reference/wording.ts';
import type { Filter } from '../scene/mesh.ts';
import type { Controls, Values, ValuesOf } from './controls.ts';
import { layOut, type Room } from './frame/layout.ts';
import type { Pen } from './frame/pen.ts';

export interface LabTexture {
  readonly image: Bitmap;
  /** Makes it an sRGB image, whose texels are decoded before they are filtered. */
  readonly isSrgb?: boolean;
  readonly mipmapped?: boolean;
}

/** One vkCmdDraw of a list of triangles, with all the state that it needs. */
export interface Draw {
  /** From `pack`, in frame/shapes.ts. */
  readonly vertices: Float32Array;
  /** From native-shaders/labs/. Both are `plain` by default. */
  readonly vertexShader?: Shader;
  readonly fragmentShader?: Shader;
  readonly vertexUniforms?: Block;
  readonly fragmentUniforms?: Block;
  /** One of the lab's `textures`. */
  readonly texture?: LabTexture;
  readonly filter?: Filter;
  readonly addressing?: AddressMode;
  readonly blend?: BlendState;
  /** Tests and writes depth, which starts at 0. */
  readonly depthTest?: 'ALWAYS' | 'LESS' | 'GREATER';
}

/** Places on a panel run from 0, 0 at its top left to 1, 1 at its bottom right. */
export interface Picture {
  readonly draws: readonly Draw[];
  /** The pixel that the numbers speak of. It gets a ring. */
  readonly mark?: Vec2;
  /** Labels and guides, painted over the drawing. */
  readonly annotate?: (pen: Pen) => void;
}

export interface Panel<Of = Values> {
  readonly caption: string;
  readonly verdict?: 'wrong' | 'right';
  /** Up to two lines, below the picture. */
  readonly note?: string;
  /** `linear` draws into an sRGB image, so that the hardware blends light and encodes it. */
  readonly space?: BlendSpace;
  /** sRGB-encoded. */
  readonly background?: Rgba;
  /** The picture's width over its height, where that matters. */
  readonly aspect?: number;
  /** Draws into an image of this size, and magnifies it. */
  readonly pretendPixels?: Size;
  picture(room: Room): Picture;
  /** The values that a drag to this place sets. */
  drag?(place: Vec2): Partial<Of>;
}

export interface NumberRow {
  readonly label: string;
  readonly value: number | boolean | readonly number[];
  /** The value, rounded for reading. */
  readonly text: string;
}

export function row(label: string, value: NumberRow['value'], places = 3, unit = ''): NumberRow {
  if (typeof value === 'boolean') return { label, value, text: value ? 'yes' : 'no' };
  return { label, value, text: listed([value].flat(), places) + unit };
}

interface Definition<Of extends Controls> {
  readonly name: string;
  readonly title: string;
  /** One line, shown on the picture. */
  readonly lesson: string;
  readonly explanation: string;
  readonly controls: Of;
  readonly textures?: readonly LabTexture[];
  /** Whether its picture changes with time. */
  readonly isAnimated?: boolean;
  /** Each row's share of the height. They are equal by default. */
  readonly rowHeights?: readonly number[];
  numbers(values: ValuesOf<Of>): NumberRow[];
  /** Row by row. */
  panels(values: ValuesOf<Of>, seconds: number): Panel<ValuesOf<Of>>[][];
}

export interface Lab extends Definition<Controls> {
  /** The values after a drag to a pixel of the lab's picture. The same object if nothing is there. */
  drag(values: Values, x: number, y: number, size: Size): Values;
}

/** Lets a lab's own code see its values by name and type. */
export function defineLab<Of extends Controls>(definition: Definition<Of>): Lab {
  const lab = definition as Definition<Controls>;
  const withinRange = (name: string, value: unknown) => {
    const control = lab.controls[name];
    return control.kind === 'slider' ? clamp(Number(value), control.min, control.max) : value;
  };
  return {
    ...lab,
    drag(values, x, y, size) {
      for (const { panel, area } of layOut(lab, values, 0, size)) {
        const place = [(x - area.x) / area.width, (y - area.y) / area.height] as const;
        if (!panel.drag || !place.every((share) => share >= 0 && share <= 1)) continue;
        const changes = Object.entries(panel.drag(place));
        const kept = changes.map(([name, value]) => [name, withinRange(name, value)]);
        return { ...values, ...(Object.fromEntries(kept) as Values) };
      }
      return values;
    },
  };
}
