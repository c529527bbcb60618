// What a lab is: controls, numbers and panels.
import { clamp, type Size } from '../core/geometry.ts';
import { listed } from '../reference/wording.ts';
import type { Controls, Values, ValuesOf } from './controls.ts';
import { layOut } from './frame/layout.ts';
import type { LabTexture, Panel } from './panel.ts';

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
