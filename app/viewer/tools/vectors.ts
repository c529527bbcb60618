// Coordinates in the panel.
import type { Vec3 } from '../../core/geometry.ts';
import { numberText } from '../../ui/field.ts';
import { AXIS_COLOURS } from '../../ui/shapes.ts';
import { numbers, type Widget } from '../../ui/widgets.ts';
import { roundStep, snapped } from './handles/handle.ts';

export const isPositive = (value: number): boolean => value >= 1e-9 && value <= 1e9;
const isCoordinate = (value: number): boolean => Math.abs(value) <= 1e12;

export const vectorFields = (
  label: string,
  values: Vec3,
  onChange: (values: Vec3) => void,
  allows = isCoordinate,
): Widget =>
  numbers(
    label,
    ...values.map((value, k) => ({
      name: 'XYZ'[k],
      colour: AXIS_COLOURS[k],
      value,
      allows,
      onChange: (to: number) => onChange(values.with(k, to) as Vec3),
    })),
  );

/** No finer than a click can tell, in a scene of this radius. */
export const positionText = (point: Vec3, radius: number): string =>
  point.map((each) => numberText(snapped(each, roundStep(radius / 1000)))).join(', ');
