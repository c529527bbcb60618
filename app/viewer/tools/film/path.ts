// The camera's path: its keys, its timing, and a preview on a timeline.
import { EASE_IN } from '../../../core/easing.ts';
import { clamp } from '../../../core/geometry.ts';
import { capitalised } from '../../../core/text.ts';
import {
  travelOf,
  type CameraPath,
  type EasingName,
  type PathKey,
  type Travel,
} from '../../../scene/camera-path.ts';
import { COLOURS, type Shape } from '../../../ui/shapes.ts';
import {
  buttons,
  fold,
  gap,
  numbers,
  segments,
  slider,
  strip,
  toggle,
  type Widgets,
} from '../../../ui/widgets.ts';
import type { Document } from '../../document.ts';
import type { Screen } from '../handles/screen.ts';

const NEW_PATH = { seconds: 6, easing: 'sine-in-out' } as const;
const FAMILIES = Object.keys(EASE_IN);
const ENDS = { in: 'At the start', out: 'At the end', 'in-out': 'At both' };
const STEPS_A_KEY = 24;

export const isDuration = (seconds: number): boolean => seconds >= 0.1 && seconds <= 3600;

export class PathEditor {
  isPlaying = false;
  private seconds = 0;
  /** The key that was last added or gone to. A new one follows it. */
  private chosen = Infinity;
  private measured?: { path: CameraPath; travel: Travel };
  /** The orbit's goal while it is on the path. Any other means that the user has moved. */
  private goal?: unknown;

  constructor(private readonly document: Document) {}

  get canPlay(): boolean {
    return (this.path?.keys.length ?? 0) > 1;
  }

  addKey(): void {
    const { path = { ...NEW_PATH, keys: [] }, document } = this;
    this.chosen = Math.min(this.chosen + 1, path.keys.length);
    const keys = path.keys.toSpliced(this.chosen, 0, { pose: document.pose });
    document.run({ type: 'path', path: { ...path, keys } });
  }

  togglePlaying(): void {
    this.isPlaying = !this.isPlaying && this.canPlay;
    if (this.isPlaying) this.goTo(this.seconds < this.path!.seconds ? this.seconds : 0);
  }

  advance(elapsed: number): void {
    const { path } = this;
    this.isPlaying &&= this.canPlay && this.isOnPath;
    if (!path || !this.isPlaying) return;
    const seconds = this.seconds + elapsed;
    this.isPlaying = !!path.isLoop || seconds < path.seconds;
    this.goTo(path.isLoop ? seconds % path.seconds : seconds);
  }

  /** From on the path, its line would only be in the way. */
  shapes(screen: Screen): Shape[] {
    const { path } = this;
    if (!path || this.isOnPath) return [];
    const steps = STEPS_A_KEY * path.keys.length;
    const travel = this.travelOf(path);
    const eyes = Array.from(
      { length: steps + 1 },
      (_, i) => travel.poseAt((path.seconds * i) / steps).eye,
    );
    return [
      ...screen.lines(eyes, COLOURS.highlight, 1.5),
      ...path.keys.flatMap(({ pose }, key) =>
        screen.dot(pose.eye, key === this.chosen ? COLOURS.text : COLOURS.highlight),
      ),
    ];
  }

  timeline(): Widgets {
    const { path } = this;
    const seconds = Math.min(this.seconds, path?.seconds ?? 0);
    return [
      path &&
        this.canPlay &&
        slider({
          label: 'Preview',
          value: seconds,
          text: `${seconds.toFixed(2)} s`,
          range: [0, path.seconds],
          step: 0.01,
          marks: this.travelOf(path).keySeconds,
          onChange: (to) => {
            this.isPlaying = false;
            this.goTo(to);
          },
        }),
      buttons(
        { label: 'Add a key', isPrimary: !this.canPlay, onPress: () => this.addKey() },
        {
          label: this.isPlaying ? 'Pause the path' : 'Play the path',
          isDisabled: !this.canPlay,
          onPress: () => this.togglePlaying(),
        },
      ),
    ];
  }

  widgets(): Widgets {
    const { path } = this;
    if (!path) return [];
    const [family, ...rest] = path.easing.split('-');
    const ends = (rest.join('-') || 'in-out') as keyof typeof ENDS;
    const ease = (to: string, where: string): void =>
      this.change({ easing: (to === 'linear' ? to : `${to}-${where}`) as EasingName });
    const detail =
      family === 'linear' ? 'None' : `${capitalised(family)}, ${ENDS[ends].toLowerCase()}`;
    return [
      numbers('Seconds', {
        value: path.seconds,
        allows: isDuration,
        onChange: (to) => this.stretch(path, to),
      }),
      toggle('Loop back to the first key', !!path.isLoop, (isLoop) => this.change({ isLoop })),
      fold({ label: 'Easing', detail }, false, () => [
        segments('Easing', FAMILIES, family, (to) => ease(to, ends), capitalised),
        family !== 'linear' &&
          segments(
            'Eased',
            Object.keys(ENDS) as (keyof typeof ENDS)[],
            ends,
            (to) => ease(family, to),
            (each) => ENDS[each],
          ),
      ]),
      gap(6),
      path.keys.map((key, index) => this.keyWidgets(path, key, index)),
    ];
  }

  private get path(): CameraPath | undefined {
    return this.document.project.path;
  }

  private get isOnPath(): boolean {
    return this.document.orbit?.goal === this.goal;
  }

  private travelOf(path: CameraPath): Travel {
    if (this.measured?.path !== path) this.measured = { path, travel: travelOf(path) };
    return this.measured.travel;
  }

  private goTo(seconds: number): void {
    const { document, path } = this;
    this.seconds = clamp(seconds, 0, path!.seconds);
    document.jumpTo(this.travelOf(path!).poseAt(this.seconds));
    this.goal = document.orbit?.goal;
  }

  private change(changes: Partial<CameraPath>): void {
    const path = { ...this.path!, ...changes };
    this.document.run({ type: 'path', path: path.keys.length > 0 ? path : undefined });
  }

  /** Pinned keys keep their share of the time. */
  private stretch({ keys, seconds }: CameraPath, to: number): void {
    const stretched = keys.map((key) => ({
      ...key,
      seconds: key.seconds && (key.seconds * to) / seconds,
    }));
    this.change({ seconds: to, keys: stretched });
  }

  private keyWidgets(path: CameraPath, key: PathKey, index: number): Widgets {
    const { keys, isLoop } = path;
    const moment = this.travelOf(path).keySeconds[index];
    const isChosen = index === this.chosen;
    const canPin = index > 0 && (index < keys.length - 1 || !!isLoop);
    const isPinned = canPin && key.seconds !== undefined;
    const replace = (changes: Partial<PathKey>): void =>
      this.change({ keys: keys.with(index, { ...key, ...changes }) });
    const button = (icon: 'up' | 'replace' | 'remove', label: string, onPress: () => void) => ({
      ...{ icon, label, onPress },
      id: `${icon} key ${index}`,
      isDisabled: icon === 'up' && index === 0,
    });
    return [
      strip({
        label: `Key ${index + 1}`,
        id: `key ${index}`,
        detail: `${isPinned ? 'pinned at ' : ''}${moment.toFixed(2)} s`,
        isChosen,
        onPress: () => {
          [this.chosen, this.seconds] = [index, moment];
          this.document.orbit?.goTo(structuredClone(key.pose), 'travel');
        },
        buttons: [
          button('up', 'Earlier', () =>
            this.change({ keys: keys.toSpliced(index - 1, 2, key, keys[index - 1]) }),
          ),
          button('replace', 'Move it to this view', () => replace({ pose: this.document.pose })),
          button('remove', 'Remove', () => this.change({ keys: keys.toSpliced(index, 1) })),
        ],
      }),
      isChosen &&
        canPin && [
          toggle('Pin it to a moment', isPinned, (isOn) =>
            replace({ seconds: isOn ? Number(moment.toFixed(2)) : undefined }),
          ),
          isPinned &&
            numbers('Moment', {
              value: moment,
              allows: (to) => to > 0 && to < path.seconds,
              onChange: (seconds) => replace({ seconds }),
            }),
        ],
    ];
  }
}
