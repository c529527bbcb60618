// Moves, turns, scales and colours the chosen object.
import { mat3, vec3 } from 'gl-matrix';
import { IDENTITY, vector, type Transform, type Vec3 } from '../../core/geometry.ts';
import { colouring } from '../../project/commands.ts';
import { cloudsIn } from '../../project/edits.ts';
import { kindOf } from '../../project/kinds/kinds.ts';
import { middleOf, sampleOf } from '../../project/selection.ts';
import { COLOUR_RANGES, isNeutral, NEUTRAL, type Colour } from '../../scene/grade.ts';
import { objectsFrom, partsOf } from '../../scene/group.ts';
import { cornersOf, quantile } from '../../scene/positions.ts';
import type { Picked } from '../../scene/select/pick.ts';
import { anglesOf, followedBy, transformOf, transformPoint } from '../../scene/transform.ts';
import { buttons, field, gap, numbers, slider, type Widgets } from '../../ui/widgets.ts';
import { about, gizmo } from './handles/gizmo.ts';
import type { Handle } from './handles/handle.ts';
import { Tool } from './tool.ts';
import { isPositive, vectorFields } from './vectors.ts';

const COLOUR_SLIDERS = {
  exposure: { label: 'Exposure, in stops', range: [-3, 3] },
  temperature: { label: 'White balance: cool to warm', range: [-1, 1] },
  tint: { label: 'White balance: green to magenta', range: [-1, 1] },
  saturation: { label: 'Saturation', range: [0, 2] },
} as const;

/** The share of a scan that may lie under the ground that it is stood on. */
const STRAYS_BELOW = 0.005;

interface Extent {
  readonly sample: readonly Vec3[];
  readonly middle: Vec3;
}

export class Place extends Tool {
  readonly name = 'Place';
  readonly icon = 'move';
  private known?: Extent & { asset: unknown; states?: Uint8Array };
  private named?: { object: number; project: unknown };
  private wantsGround = false;

  get hint(): string {
    return this.wantsGround
      ? 'Click where it should stand.'
      : 'Drag a handle; Ctrl snaps. A click chooses.';
  }

  override click({ object, point }: Picked): void {
    if (!this.wantsGround) this.document.chosen = object;
    else if (object === this.document.chosen) this.workspace.say('Click on another object.');
    else {
      this.shift(this.foot, point);
      this.wantsGround = false;
    }
  }

  override leave(): void {
    this.wantsGround = false;
  }

  override handles(): Handle[] {
    const { document } = this;
    const { transform, isHidden } = this.object;
    if (isHidden || this.wantsGround) return [];
    return gizmo(this.screen, this.centre, document.up, (move, isFirst) =>
      this.place(followedBy(transform, move), isFirst),
    );
  }

  widgets(): Widgets {
    const { document, object, centre } = this;
    const { transform } = object;
    const move = (by: Transform): void => this.place(followedBy(transform, by));
    const moveTo = (to: Vec3): void => this.shift(centre, to);
    // Counted from how the file lies when it is opened, which may be a mirror image.
    const turn = mat3.multiply([], transform.turn, mat3.transpose([], this.upright.turn));
    return [
      field({
        label: 'Name',
        isLabelled: true,
        value: object.name,
        onChange: (to) => this.rename(to),
      }),
      vectorFields('Position', centre, moveTo),
      vectorFields('Rotation', anglesOf(turn as number[]), (rotate) => {
        const by = mat3.multiply([], transformOf({ rotate }).turn, mat3.transpose([], turn));
        move(about(centre, { ...IDENTITY, turn: by as number[] }));
      }),
      numbers('Scale', {
        value: transform.scale,
        allows: isPositive,
        onChange: (to) => move(about(centre, transformOf({ scale: to / transform.scale }))),
      }),
      this.cloud && this.colourWidgets(),
      gap(4),
      buttons(
        { label: 'Bring it here', onPress: () => moveTo(this.orbit.goal.target) },
        document.project.objects.length > 1 && {
          label: this.wantsGround ? 'Leave it' : 'Stand it on…',
          onPress: () => (this.wantsGround = !this.wantsGround),
        },
      ),
      buttons(
        { label: 'Reset place', onPress: () => this.place(this.upright) },
        !!this.cloud && {
          label: 'Reset colour',
          isDisabled: isNeutral(object.colour ?? NEUTRAL),
          onPress: () => document.run(colouring(document.chosen, NEUTRAL, this.asset)),
        },
      ),
    ];
  }

  private get object() {
    return this.document.project.objects[this.document.chosen];
  }

  private get asset() {
    return partsOf(this.document.current)[this.document.chosen];
  }

  private get cloud() {
    return cloudsIn(this.asset).at(0)?.cloud;
  }

  private get upright(): Transform {
    const { opened, project } = this.document;
    const { file, part } = this.object;
    return objectsFrom(opened.files.get(file)!, project.world, [])[part].transform;
  }

  /** Places all over what is left of it, or a mesh's corners, in its own coordinates. */
  private get extent(): Extent {
    const { asset, cloud, object } = this;
    if (this.known?.asset !== asset || this.known.states !== object.states) {
      const sample = cloud ? sampleOf(cloud, object) : cornersOf(kindOf(asset).bounds(asset));
      this.known = { asset, states: object.states, sample, middle: middleOf(sample) };
    }
    return this.known;
  }

  /** It turns and grows about this, since its own zero may be far away. */
  private get centre(): Vec3 {
    return transformPoint(this.object.transform, this.extent.middle);
  }

  /** Under its middle, and as low as it goes. */
  private get foot(): Vec3 {
    const { centre, object, extent } = this;
    const { up } = this.document;
    const heights = extent.sample.map((at) => vec3.dot(transformPoint(object.transform, at), up));
    const drop = quantile(heights, STRAYS_BELOW) - vec3.dot(centre, up);
    return vec3.scaleAndAdd(vector(), centre, up, drop) as Vec3;
  }

  private shift(from: Vec3, to: Vec3): void {
    const shift = vec3.subtract(vector(), to, from) as Vec3;
    this.place(followedBy(this.object.transform, { ...IDENTITY, shift }));
  }

  private place(transform: Transform, isFirst = true): void {
    const { document } = this;
    document.run({ type: 'place', object: document.chosen, transform }, { continues: !isFirst });
  }

  /** Letters that follow each other are one step of undo. */
  private rename(name: string): void {
    const { document, named } = this;
    const object = document.chosen;
    if (name === this.object.name) return;
    const continues = named?.object === object && named.project === document.project;
    document.run({ type: 'rename', object, name }, { continues });
    this.named = { object, project: document.project };
  }

  private colourWidgets(): Widgets {
    const { document, asset } = this;
    const { colour = NEUTRAL } = this.object;
    return (Object.keys(COLOUR_SLIDERS) as (keyof Colour)[]).map((name) => {
      const [least, most] = COLOUR_RANGES[name];
      const value = colour[name];
      const onChange = (to: number, isFirst = true): void =>
        document.run(colouring(document.chosen, { ...colour, [name]: to }, asset), {
          continues: !isFirst,
        });
      const typed = { value, allows: (to: number) => to >= least && to <= most, onChange };
      return slider({ ...COLOUR_SLIDERS[name], id: name, value, step: 0.01, typed, onChange });
    });
  }
}
