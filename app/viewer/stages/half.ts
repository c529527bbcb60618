// What the two halves of the Stages tab share.
import { Failure } from '../../core/errors.ts';
import type { Rectangle } from '../../core/geometry.ts';
import type { Choices, Request } from '../../stages/stage.ts';
import type { Widgets } from '../../ui/widgets.ts';
import type { Page } from '../tab.ts';
import type { Workspace } from '../workspace.ts';

export interface StagesOptions {
  readonly files?: readonly string[];
  /** The stage to step to, and the mistake to make. */
  readonly stage?: string;
  readonly mistake?: string;
  readonly choices?: Choices;
  /** The folder of the reader's own shaders. */
  readonly shaders?: string;
  /** Opens the frame inspector, after this command. */
  readonly frame?: { readonly after?: number; readonly views?: number };
}

export type DeviceBase = Pick<Request, 'display' | 'wantedDevice' | 'onMessage'>;

export interface Half {
  update(): Promise<void>;
  widgets(): Widgets;
  pages(room: Rectangle): Page[];
  /** For the ] and [ keys. */
  step(by: number): void;
  /** For the } and { keys. */
  leap?(by: number): void;
  leave(): void | Promise<void>;
}

/** Beside the panel, in points. */
export const roomOf = ({ viewport: { x, y, width, height }, scale }: Workspace): Rectangle => ({
  x: x / scale,
  y: y / scale,
  width: width / scale,
  height: height / scale,
});

/** Work that is done between frames, in the order in which it was asked for. */
export class Requests<Subject> {
  private readonly waiting: ((subject: Subject) => Promise<unknown>)[] = [];

  constructor(private readonly workspace: Workspace) {}

  push(request: (subject: Subject) => Promise<unknown>): void {
    this.waiting.push(request);
  }

  async run(subject: Subject): Promise<void> {
    for (let request; (request = this.waiting.shift());) {
      try {
        await request(subject);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        this.workspace.say(error.message, true);
      }
      this.workspace.refresh();
    }
  }
}
