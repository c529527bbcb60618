import { clamp } from '../../core/geometry.ts';
import { grouped } from '../../core/text.ts';
import { buttons, hint, type Widgets } from '../../ui/widgets.ts';

/** Shows a long list a page at a time. */
export class Pager {
  private page = 0;

  constructor(
    /** What the list holds, which tells its buttons from another list's. */
    private readonly plural: string,
    private readonly length: number,
  ) {}

  turnTo(index: number): void {
    this.page = Math.floor(index / this.length);
  }

  widgets(count: number, widgetsAt: (index: number) => Widgets): Widgets {
    const { length, plural } = this;
    const last = Math.max(0, Math.ceil(count / length) - 1);
    const page = (this.page = clamp(this.page, 0, last));
    const [first, end] = [page * length, Math.min(count, (page + 1) * length)];
    return [
      last > 0 && [
        hint(`${grouped(first + 1)} to ${grouped(end)} of ${grouped(count)}`),
        buttons(
          { label: `Previous ${plural}`, isDisabled: page === 0, onPress: () => this.page-- },
          { label: `Next ${plural}`, isDisabled: page === last, onPress: () => this.page++ },
        ),
      ],
      Array.from({ length: end - first }, (_, i) => widgetsAt(first + i)),
    ];
  }
}
