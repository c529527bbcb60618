// Levels the floor, from three clicks on it.
import { vec3 } from 'gl-matrix';
import { degrees, vector, type Transform, type Vec3 } from '../../core/geometry.ts';
import { levelling } from '../../project/commands.ts';
import { fitFloor } from '../../scene/select/floor.ts';
import type { Picked } from '../../scene/select/pick.ts';
import { transformPoint } from '../../scene/transform.ts';
import { COLOURS, type Shape } from '../../ui/shapes.ts';
import { buttons, hint, type Widgets } from '../../ui/widgets.ts';
import { Tool } from './tool.ts';

const HINTS = [
  'Click three places on the floor, well apart.',
  'Click two more places on the floor.',
  'Click one more, out of line with the others.',
];

export class Level extends Tool {
  readonly name = 'Level';
  readonly icon = 'level';
  private clicks: Vec3[] = [];

  get hint(): string {
    return HINTS[this.clicks.length];
  }

  override leave(): void {
    this.clicks = [];
  }

  override follow(move: Transform): void {
    this.clicks = this.clicks.map((each) => transformPoint(move, each));
  }

  override click({ point }: Picked): void {
    const { document, workspace, clicks, orbit } = this;
    if (clicks.push(point) < 3) return;
    this.clicks = [];
    this.edit('Levelling', async (job) => {
      const floor = await fitFloor(document.shown, clicks, orbit.pose.eye, job);
      if (!floor)
        return workspace.say('Those places are in a line. Pick three that are well apart.');
      // An origin that is near stays put. A turn about a far one would swing the scan away.
      const { centre, radius } = orbit.subject;
      const pivot = vec3.length(centre) < 10 * radius ? vector() : floor.point;
      const tilt = degrees(vec3.angle(floor.normal, document.up));
      document.move(levelling(document.project, floor.normal, pivot), workspace.viewport);
      workspace.say(`The floor is level. It was ${tilt.toFixed(1)}° off.`);
    });
  }

  override decorations(): Shape[] {
    const { clicks, screen } = this;
    return [
      ...screen.lines(clicks, COLOURS.highlight),
      ...clicks.flatMap((each) => screen.dot(each, COLOURS.highlight)),
    ];
  }

  widgets(): Widgets {
    const { document, workspace } = this;
    return [
      hint(
        'A plane is fitted to what lies round the clicks, and the scene turns until that is level.',
      ),
      buttons(
        { label: 'Start again', isDisabled: this.clicks.length === 0, onPress: () => this.leave() },
        { label: 'Next up axis', onPress: () => document.standOnNextAxis(workspace.viewport) },
      ),
    ];
  }
}
