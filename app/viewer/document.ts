// What is open in the window. It is changed by commands, which the view and the camera follow.
import { vec3 } from 'gl-matrix';
import type { Size, Transform, Vec3 } from '../core/geometry.ts';
import type { Cut, View } from '../core/view.ts';
import { movedPose, type Moving } from '../project/commands.ts';
import { hasTool } from '../project/kinds/kinds.ts';
import type { Command } from '../project/project.ts';
import type { StepOptions } from './steps.ts';
import { Viewing } from './viewing.ts';

export type { DocumentOptions } from './viewing.ts';

export class Document extends Viewing {
  onEdit?: () => void;
  /** Told when the whole scene's coordinates change. */
  onMove?: (move: Transform) => void;

  run(command: Command, options: StepOptions = {}): void {
    // Where nothing can be exported, these are only ways of looking.
    const isLook = ['stand', 'hide'].includes(command.type) && !hasTool(this.current, 'crop');
    this.steps.run(command, { isSlight: isLook, ...options });
    // A large scan takes seconds to draw, and these are not in its picture.
    if (command.type !== 'views' && command.type !== 'path') {
      this.isDragged = !!options.continues;
      this.followProject();
    }
    this.onEdit?.();
  }

  changeCut(changes: Cut, isFirst = true): void {
    this.run({ type: 'cut', cut: { ...this.project.cut, ...changes } }, { continues: !isFirst });
  }

  /** Changes the whole scene's coordinates. The camera goes along. */
  move({ command, move }: Moving, size: Size): void {
    this.run(command, { move });
    this.followMove(move, size);
  }

  /** Draws these in place of the project's objects, until the next edit. */
  preview(objects: View['objects'] | undefined): void {
    if (this.isLoaded) this.view.objects = objects ?? this.project.objects;
    this.change({ showsSelection: !!objects });
  }

  standOn(up: Vec3, size: Size): void {
    this.run({ type: 'stand', up });
    this.orbit?.standOn(up, size);
  }

  standOnNextAxis(size: Size): void {
    const { orbit } = this;
    if (orbit) this.standOn(orbit.axisAfter(this.project.up ?? orbit.subject.up), size);
  }

  retrace(way: 'undo' | 'redo', size: Size): void {
    if (!(way === 'undo' ? this.canUndo : this.canRedo)) return;
    const before = this.project;
    const move = this.steps[way]();
    this.followProject();
    this.onEdit?.();
    if (move) this.followMove(move, size);
    else if (before.up !== this.project.up)
      this.orbit?.standOn(this.project.up ?? this.ownUp, size);
  }

  private followMove(move: Transform, size: Size): void {
    const { orbit, up } = this;
    if (!orbit) return;
    orbit.subject = this.findSubject();
    this.jumpTo(movedPose(move, orbit.goal));
    if (vec3.angle(orbit.goal.up, up) > 1e-7) orbit.standOn(up, size);
    this.lastCrop = this.project.cut.crop;
    this.onMove?.(move);
  }
}
