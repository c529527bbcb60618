// Measures between two clicks, scales the scene to a known length, and sets its origin.
import { vec3 } from 'gl-matrix';
import { vector, type Transform, type Vec3 } from '../../core/geometry.ts';
import { scalingTo, settingOrigin } from '../../project/commands.ts';
import { mapAxes } from '../../scene/positions.ts';
import type { Picked } from '../../scene/select/pick.ts';
import { transformPoint } from '../../scene/transform.ts';
import { numberText } from '../../ui/field.ts';
import { AXIS_COLOURS, box, COLOURS, type Shape } from '../../ui/shapes.ts';
import { buttons, facts, hint, numbers, type Fact, type Widgets } from '../../ui/widgets.ts';
import { measureText } from '../paint.ts';
import { Tool } from './tool.ts';
import { isPositive, positionText } from './vectors.ts';

const HINTS = [
  'Click a place, to measure from it.',
  'Click another, or make this one the origin.',
  'Type its true length to scale the scene.',
];

/** In points. */
const ORIGIN_AXES = 36;
/** Enough to leave a short line and its ends in sight. */
const LABEL_RISE = 22;

const lengthText = (length: number): string => numberText(Number(length.toPrecision(4)));

export class Measure extends Tool {
  readonly name = 'Measure';
  readonly icon = 'ruler';
  private ends: Vec3[] = [];

  get hint(): string {
    return HINTS[this.ends.length];
  }

  override click({ point }: Picked): void {
    this.ends = this.ends.length === 1 ? [...this.ends, point] : [point];
  }

  override follow(move: Transform): void {
    this.ends = this.ends.map((each) => transformPoint(move, each));
  }

  override decorations(): Shape[] {
    const { ends, screen } = this;
    const reach = ORIGIN_AXES * screen.unitAt(vector());
    return [
      ...(reach > 0 ? AXIS_COLOURS : []).flatMap((colour, axis) =>
        screen.lines([vector(), mapAxes((k) => (k === axis ? reach : 0))], colour, 2),
      ),
      ...screen.lines(ends, COLOURS.highlight, 1.5),
      ...ends.flatMap((each) => screen.dot(each, COLOURS.highlight)),
      ...this.label(),
    ];
  }

  widgets(): Widgets {
    const { ends, document, workspace } = this;
    const { radius } = this.orbit.subject;
    const { up } = document;
    const [from, to] = ends;
    const last = ends.at(-1);
    return [
      facts([
        ...ends.map((each, i): Fact => [i ? 'To' : 'From', positionText(each, radius)]),
        ...(to
          ? [['Height', lengthText(Math.abs(vec3.dot(to, up) - vec3.dot(from, up)))] as const]
          : []),
      ]),
      to && [
        numbers('Length', {
          value: vec3.distance(from, to),
          allows: isPositive,
          onChange: (length) =>
            this.edit('Scaling', () =>
              document.move(scalingTo(document.project, from, to, length), workspace.viewport),
            ),
        }),
      ],
      buttons({
        label: 'Put the origin at the last click',
        isDisabled: !last,
        onPress: () => document.move(settingOrigin(document.project, last!), workspace.viewport),
      }),
      hint(
        'The three short lines are the origin, which an export keeps. Blender counts in metres.',
      ),
    ];
  }

  private label(): Shape[] {
    const [from, to] = this.ends;
    const at = to && this.screen.at(vec3.lerp(vector(), from, to, 0.5) as Vec3);
    if (!at) return [];
    const text = lengthText(vec3.distance(from, to));
    const width = measureText(text, 'strong');
    const [x, y] = [Math.round(at[0] - width / 2), Math.round(at[1] - LABEL_RISE)];
    return [
      box(
        { x: x - 7, y: y - 11, width: width + 14, height: 22 },
        COLOURS.panel,
        6,
        COLOURS.highlight,
      ),
      { kind: 'text', text, x, y, font: 'strong', colour: COLOURS.text },
    ];
  }
}
