// The depth and disparity at one point. It floats over the picture, so it stays in sight as sliders move.
import { COLOURS, type Shape } from '../../ui/shapes.ts';
import { buttons, facts, hint } from '../../ui/widgets.ts';
import type { Card } from '../tab.ts';
import { ring } from './marks.ts';
import type { LayerSource, Pane, Reading, Spot } from './source.ts';

/** A fresh reading may draw the scene's depths, so a moving scene is read no more often. */
const EVERY_MS = 400;

export class Readout {
  private reading?: Reading;
  private isKept = false;
  private isStale = false;
  private pointed = '';
  private readAt = -Infinity;

  get isBusy(): boolean {
    return this.isStale && !!this.reading;
  }

  layersChanged(): void {
    this.isStale = true;
  }

  forget(): void {
    [this.reading, this.isKept, this.pointed] = [undefined, false, ''];
  }

  /** `spot` is under the pointer, and a click keeps it. Returns whether the readout changed. */
  async update(source: LayerSource, spot: Spot | undefined, isClicked: boolean): Promise<boolean> {
    const { comparison, sources } = source.shown ?? {};
    if (!comparison || !sources) return false;
    const pointed = JSON.stringify(spot) ?? '';
    const isNew = spot && (isClicked || (!this.isKept && pointed !== this.pointed));
    const last = this.reading?.spot;
    const wanted = isNew ? spot : last && (this.isKept ? last : { ...last, point: undefined });
    if (!wanted || wanted.layer >= sources.targets[0].layers) {
      this.forget();
      return !!last;
    }
    const isWelcome = (source.isSteady || !!isNew) && performance.now() - this.readAt > EVERY_MS;
    const isDue = isClicked || wanted.point !== undefined || isWelcome;
    if (this.isStale ? !isDue : !isNew) return false;
    const { pair } = comparison;
    this.reading = await source.read(wanted, wanted.layer === pair[1] ? pair[0] : pair[1]);
    this.isKept ||= isClicked && !!isNew;
    [this.pointed, this.isStale, this.readAt] = [pointed, false, performance.now()];
    return true;
  }

  marks({ layer, place }: Pane): Shape[] {
    const { spot, partner } = this.reading ?? {};
    return [this.isKept ? spot : undefined, partner].flatMap((each) =>
      each?.layer === layer ? ring(place(...each.at), COLOURS.highlight) : [],
    );
  }

  cards(): Card[] {
    if (!this.reading) return [];
    const widgets = [
      facts(this.reading.rows),
      this.isKept
        ? buttons({ label: 'Follow the pointer', onPress: () => this.forget() })
        : hint('Click to keep a point.'),
    ];
    return [{ name: 'readout', width: 230, level: 1, side: 0, widgets }];
  }
}
