// What is open in the window, and how the user is looking at it.
import { vec3 } from 'gl-matrix';
import { asKind } from '../core/camera.ts';
import { degrees, vector, type Size, type Vec3 } from '../core/geometry.ts';
import type { Cut, View } from '../core/view.ts';
import type { Cameras } from '../formats/cameras/read.ts';
import type { OpenOptions } from '../formats/format.ts';
import { framePosition, type Moment, type OpenedFiles } from '../formats/open-together.ts';
import { factsOf, summarise } from '../formats/summary.ts';
import { refitted } from '../headless/series.ts';
import type { RenderOptions } from '../render/registry.ts';
import type { Scene } from '../scene/scene.ts';
import { composeShot, type Shot, type ShotOptions } from '../scene/shot.ts';
import { findSubject } from '../scene/subject.ts';
import { keptChoice } from '../scene/tiles/layer-choice.ts';
import { artAt } from '../scene/tiles/tile-map.ts';
import { Orbit } from './navigation/orbit.ts';
import { Pan } from './navigation/pan.ts';
import { Timeline } from './timeline.ts';

export interface DocumentOptions
  extends ShotOptions, RenderOptions, OpenOptions, Omit<Moment, 'seconds'> {}

/** What the user has changed that an export would keep. */
export interface Edit {
  readonly cut: Cut;
  /** Which way the user has the scene standing: by --up, on an axis, or on a levelled floor. */
  readonly up?: Vec3;
}

export class Document {
  readonly view: View;
  navigation: Orbit | Pan;
  readonly timeline: Timeline;
  readonly facts;
  /** The scene that is on the device: for a sequence, one frame. */
  scene: Scene;
  frameOptions: Pick<Moment, 'trails' | 'hideBackground'>;
  /** Counts changes to the picture, so that each tab knows when to draw again. */
  version = 0;
  stored?: Cameras & { path: string };
  /** The stored camera that is being looked through, until the user moves. */
  storedIndex?: number;

  /** The edit that was last exported, or else the one that the file was opened with. */
  saved: Edit;

  private readonly history: Edit[];
  private readonly undone: Edit[] = [];
  private readonly animatedTiles;

  constructor(
    readonly opened: OpenedFiles,
    readonly options: DocumentOptions,
    size: Size,
  ) {
    const { scene } = opened;
    const { view, pose } = composeShot(scene, { ...options, size });
    this.view = view;
    this.scene = scene;
    this.facts = factsOf(summarise(opened));
    this.timeline = new Timeline(opened, options.seconds, options.fps);
    this.frameOptions = { trails: options.trails, hideBackground: options.hideBackground };
    this.history = [{ cut: view.cut, up: options.up }];
    this.saved = this.edit;
    this.animatedTiles =
      scene.kind === 'tiles' ? scene.tiles.filter(({ frames }) => frames.length > 1) : undefined;
    if (scene.kind === 'tiles') {
      this.navigation = new Pan(scene.bounds, size, options.region);
      // Seen whole, a world's maps would slide over each other.
      this.navigation.hasParallax = options.parallax ?? opened.format !== 'world';
      view.background = options.background ?? scene.backgroundColour ?? view.background;
    } else this.navigation = new Orbit(findSubject(scene), pose!, options.near);
    if (!(options.eye ?? options.target ?? options.region)) this.navigation.framedFor = size;
  }

  get orbit(): Orbit | undefined {
    return this.navigation instanceof Orbit ? this.navigation : undefined;
  }

  get edit(): Edit {
    return this.history[this.history.length - 1];
  }

  get canUndo(): boolean {
    return this.history.length > 1;
  }

  get canRedo(): boolean {
    return this.undone.length > 0;
  }

  /** Only splats and points can be exported, so nothing else has edits to lose. */
  get hasUnsavedEdits(): boolean {
    const isSame = (a: Edit, b: Edit): boolean => JSON.stringify(a) === JSON.stringify(b);
    return (
      this.scene.kind !== 'mesh' &&
      !isSame(this.edit, this.saved) &&
      !isSame(this.edit, this.history[0])
    );
  }

  /** The box as it was when it was last on. */
  get lastCrop(): Cut['crop'] {
    return this.history.findLast(({ cut }) => cut.crop)?.cut.crop;
  }

  get moment(): Moment {
    return { ...this.frameOptions, seconds: this.timeline.seconds, fps: this.timeline.fps };
  }

  /** Differs whenever a sequence needs another frame on the device. */
  get frameKey(): string {
    const { sequence } = this.opened;
    const { trails = false, hideBackground = false } = this.frameOptions;
    return sequence ? [framePosition(sequence, this.moment), trails, hideBackground].join() : '';
  }

  /** A file that was saved again keeps the camera and the settings. */
  continueFrom({ navigation, view, timeline }: Document): void {
    const { showGrid, mode } = view;
    this.navigation = navigation;
    this.change({
      showGrid,
      mode,
      ...(this.scene.kind === 'tiles' && keptChoice(this.scene, view)),
    });
    this.timeline.seconds = timeline.seconds;
  }

  change(changes: Partial<View>): void {
    Object.assign(this.view, changes);
    this.version++;
  }

  /** `isNewStep` is false for the rest of a drag, which undo takes back as one. */
  applyEdit(changes: Partial<Edit>, isNewStep = true): void {
    const edit = { ...this.edit, ...changes };
    if (!isNewStep && this.canUndo) this.history.pop();
    this.history.push(edit);
    this.undone.length = 0;
    this.change({ cut: edit.cut });
  }

  standOn(up: Vec3, size: Size): void {
    this.applyEdit({ up });
    this.orbit?.standOn(up, size);
  }

  standOnNextAxis(size: Size): void {
    const { orbit } = this;
    if (orbit) this.standOn(orbit.axisAfter(this.edit.up ?? orbit.subject.up), size);
  }

  undo(size: Size): void {
    if (this.canUndo) this.moveEdit(this.history, this.undone, size);
  }

  redo(size: Size): void {
    this.moveEdit(this.undone, this.history, size);
  }

  private moveEdit(from: Edit[], to: Edit[], size: Size): void {
    const before = this.edit;
    to.push(...from.splice(-1));
    const { cut, up } = this.edit;
    this.change({ cut });
    if (before.up !== up) this.orbit?.standOn(up ?? this.orbit.subject.up, size);
  }

  lookThrough(index: number): void {
    const { stored, orbit } = this;
    if (!stored || !orbit) return;
    this.storedIndex = (index + stored.cameras.length) % stored.cameras.length;
    const { eye, forward, down, slopes } = stored.cameras[this.storedIndex].camera;
    const ahead = vec3.dot(orbit.subject.centre, forward) - vec3.dot(eye, forward);
    const target = vec3.scaleAndAdd(
      vector(),
      eye,
      forward,
      Math.max(ahead, orbit.subject.radius / 4),
    ) as Vec3;
    const fov = degrees(2 * Math.atan((slopes.bottom - slopes.top) / 2));
    orbit.goTo({ eye, target, up: vec3.negate(vector(), down) as Vec3, fov });
    // The orbit waits at the same pose, to take over at the user's next move.
    orbit.advance(Infinity);
    this.version++;
  }

  /** Moves the camera and the clock on. Returns whether the camera moved. */
  advance(elapsed: number): boolean {
    const { view, timeline, animatedTiles } = this;
    const hasMoved = this.navigation.advance(elapsed);
    if (hasMoved) this.storedIndex = undefined;
    timeline.advance(elapsed);
    const [before, now] = [view.seconds, timeline.seconds];
    view.seconds = now;
    // A map changes only when some tile does, and a sequence when its next frame has loaded.
    const hasPlayed =
      before !== now &&
      (animatedTiles?.some((tile) => artAt(tile, before) !== artAt(tile, now)) ??
        this.scene.kind !== 'splats');
    if (hasMoved || hasPlayed) this.version++;
    return hasMoved;
  }

  /** The view for a picture of this size. It is the same object every time. */
  viewAt(size: Size): View {
    const { view, stored, storedIndex } = this;
    this.navigation.aim(view, size);
    if (stored && storedIndex !== undefined) {
      const { camera, size: own } = stored.cameras[storedIndex];
      view.cameras = [
        { ...refitted(camera, own, size), near: asKind('perspective', view.cameras[0]).near },
      ];
    }
    return view;
  }

  /** A copy, which later moves leave alone. */
  shotAt(size: Size): Shot {
    return structuredClone({ size, view: this.viewAt(size), pose: this.orbit?.pose });
  }
}
