import { asKind } from '../../core/camera.ts';
import type { Transform } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Job } from '../../core/job.ts';
import type { Picked } from '../../scene/select/pick.ts';
import type { Sight } from '../../scene/select/projector.ts';
import type { Icon } from '../../ui/icons.ts';
import type { Shape } from '../../ui/shapes.ts';
import type { Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import type { Orbit } from '../navigation/orbit.ts';
import type { Card } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import type { Handle } from './handles/handle.ts';
import { Screen } from './handles/screen.ts';

/** One job in the View tab. Only the active tool gets input, and shows its options. */
export abstract class Tool {
  abstract readonly name: string;
  abstract readonly icon: Icon;
  /** One line, which says what to do next. */
  abstract readonly hint: string;

  constructor(
    protected readonly workspace: Workspace,
    protected readonly document: Document,
  ) {}

  /** Whether the open files have anything for it to work on. */
  get isOffered(): boolean {
    return true;
  }

  /** Whether `update` has more to do even with no input. */
  get isBusy(): boolean {
    return false;
  }

  abstract widgets(): Widgets;
  cards?(): Card[];
  decorations?(): Shape[];
  handles?(): Handle[];
  /** Returning true keeps the event from the camera and the shortcuts. */
  handle?(event: InputEvent): boolean;
  /** A click on a surface. Without this, clicks do nothing. */
  click?(picked: Picked): void;
  update?(elapsed: number): void;
  /** The whole scene has been levelled, scaled or given a new origin. */
  follow?(move: Transform): void;
  enter?(): void;
  leave?(): void;

  protected get orbit(): Orbit {
    return this.document.orbit!;
  }

  /** The picture, in its pixels. */
  protected get sight(): Sight {
    const { width, height } = this.workspace.viewport;
    const size = { width, height };
    return { size, camera: asKind('perspective', this.document.viewAt(size).cameras[0]) };
  }

  /** The same in points, which handles and marks are laid out in. */
  protected get screen(): Screen {
    const { viewport, scale } = this.workspace;
    const size = { width: viewport.width / scale, height: viewport.height / scale };
    return new Screen(structuredClone(this.sight.camera), size, viewport.x / scale);
  }

  /** Runs after the edits that came before it, and leaves the window alive meanwhile. */
  protected edit(title: string, work: (job: Job) => Promise<void> | void): void {
    this.workspace.edit(title, this.document, work);
  }
}
