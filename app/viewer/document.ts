// What is open in the window, and how the user is looking at it.
import { vec3 } from 'gl-matrix';
import { asKind } from '../core/camera.ts';
import type { Rgba } from '../core/colour.ts';
import { degrees, vector, type Box, type Size, type Vec3 } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import type { Cameras } from '../formats/cameras/read.ts';
import type { OpenOptions } from '../formats/format.ts';
import { framePosition, type Moment, type OpenedFiles } from '../formats/open-together.ts';
import { factsOf } from '../project/summary.ts';
import { refitted } from '../headless/series.ts';
import type { RenderOptions } from '../project/loader.ts';
import type { Scene } from '../scene/scene.ts';
import { composeShot, subjectIn, type Shot, type ShotOptions } from '../project/shot.ts';
import { mainPartOf, partsOf } from '../scene/group.ts';
import { cloudsIn, exportAlike } from '../project/edits.ts';
import { History } from '../project/history.ts';
import { animationOf, kindOf, sceneBounds } from '../project/kinds/kinds.ts';
import type { Command, Project } from '../project/project.ts';
import { Orbit } from './navigation/orbit.ts';
import { Pan } from './navigation/pan.ts';
import { Timeline } from './timeline.ts';

export interface DocumentOptions
  extends ShotOptions, RenderOptions, OpenOptions, Omit<Moment, 'seconds'> {}

const MOST_NAMES_IN_THE_PANEL = 12;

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

  /** Only where every part can be. */
  readonly canMultisample: boolean;
  /** What a map has in place of a lens. */
  readonly flat;
  /** The background that the file or the command line gave. */
  readonly ownBackground?: Rgba;
  /** The box as it was when it was last on. */
  lastCrop?: Box;
  onEdit?: () => void;

  private readonly history: History;
  /** For each object, the project as it was when that was last exported. */
  private readonly exported: Project[] = [];
  private animation;

  constructor(
    readonly opened: OpenedFiles,
    readonly options: DocumentOptions,
    size: Size,
  ) {
    const { scene } = opened;
    const { view, pose, subject } = composeShot(scene, { ...options, size });
    const first = mainPartOf(scene);
    this.view = view;
    this.scene = scene;
    this.facts = factsOf(opened, MOST_NAMES_IN_THE_PANEL);
    this.timeline = new Timeline(opened, options.seconds, view, options.fps);
    this.animation = animationOf(scene, view);
    this.frameOptions = { trails: options.trails, hideBackground: options.hideBackground };
    this.history = new History({
      ...opened.project,
      cut: view.cut,
      up: options.up ?? opened.project.up,
    });
    this.lastCrop = view.cut.crop;
    this.canMultisample = partsOf(scene).every((part) => kindOf(part).offers(part).samples);
    this.flat = kindOf(first).flat;
    this.ownBackground = options.background ?? this.flat?.background(first);
    view.background = this.ownBackground ?? view.background;
    if (subject && pose) this.navigation = new Orbit(subject, pose, options.near);
    else {
      const { min, max } = sceneBounds(scene);
      const bounds = { x: min[0], y: min[1], width: max[0] - min[0], height: max[1] - min[1] };
      this.navigation = new Pan(bounds, size, options.region);
      // Seen whole, a world's maps would slide over each other.
      this.navigation.hasParallax = options.parallax ?? opened.format !== 'world';
    }
    if (!(options.eye ?? options.target ?? options.region)) this.navigation.framedFor = size;
  }

  get orbit(): Orbit | undefined {
    return this.navigation instanceof Orbit ? this.navigation : undefined;
  }

  get project(): Project {
    return this.history.project;
  }

  get canUndo(): boolean {
    return this.history.canUndo;
  }

  get canRedo(): boolean {
    return this.history.canRedo;
  }

  /** The files whose edits would be lost. Only what can be exported has any. */
  get unsavedNames(): string[] {
    const { first, project } = this.history;
    const names = cloudsIn(this.scene)
      .map(({ object }) => object)
      .filter((object) => !exportAlike(project, first, object))
      .filter((object) => !exportAlike(project, this.exported[object] ?? first, object))
      .map((object) => this.opened.sources[object].name);
    return [...new Set(names)];
  }

  /** The files for a command, and whether they alone give this picture. The first sets the axes. */
  get operands(): { paths: string[]; areExact: boolean } {
    const { opened, project } = this;
    const paths = [];
    let areExact = true;
    for (let first = 0; first < opened.sources.length;) {
      const { path, scene } = opened.sources[first];
      const objects = project.objects.slice(first, (first += partsOf(scene).length));
      if (paths.length > 0 && objects.every(({ isHidden }) => isHidden)) continue;
      paths.push(path);
      areExact &&= !objects.some(({ isHidden, states }) => isHidden || states);
    }
    return { paths, areExact };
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
    const { showGrid, mode, animation, variant, samples } = view;
    if (navigation instanceof Pan && this.navigation instanceof Pan)
      navigation.bounds = this.navigation.bounds;
    this.navigation = navigation;
    this.change({
      showGrid,
      mode,
      animation,
      variant,
      samples,
      ...this.flat?.keptOf(mainPartOf(this.scene), view),
    });
    this.timeline.seconds = timeline.seconds;
  }

  /** How the scene is looked at. What it holds is changed by `run`. */
  change(changes: Partial<Omit<View, keyof Project>>): void {
    const { animation } = this.view;
    Object.assign(this.view, changes);
    this.version++;
    if (this.view.animation === animation) return;
    this.animation = animationOf(this.scene, this.view);
    if (!this.opened.sequence) this.timeline.restart(this.animation.duration);
    this.view.seconds = this.timeline.seconds;
    if (this.navigation.framedFor) this.frame(this.navigation.framedFor);
  }

  /** Frames the pose that is on show. */
  frame(size: Size): void {
    if (this.orbit) this.orbit.subject = subjectIn(this.opened.scene, this.view);
    this.navigation.frame(size);
  }

  /** `isNewStep` is false for the rest of a drag, which undo takes back as one. */
  run(command: Command, isNewStep = true): void {
    this.history.run(command, isNewStep);
    this.followProject();
  }

  standOn(up: Vec3, size: Size): void {
    this.run({ type: 'stand', up });
    this.orbit?.standOn(up, size);
  }

  standOnNextAxis(size: Size): void {
    const { orbit } = this;
    if (orbit) this.standOn(orbit.axisAfter(this.project.up ?? orbit.subject.up), size);
  }

  undo(size: Size): void {
    if (this.canUndo) this.retrace('undo', size);
  }

  redo(size: Size): void {
    if (this.canRedo) this.retrace('redo', size);
  }

  markExported(object: number, project: Project): void {
    this.exported[object] = project;
  }

  private retrace(way: 'undo' | 'redo', size: Size): void {
    const before = this.project;
    this.history[way]();
    this.followProject();
    const { up } = this.project;
    if (before.up !== up) this.orbit?.standOn(up ?? this.orbit.subject.up, size);
  }

  private followProject(): void {
    const { objects, cut } = this.project;
    Object.assign(this.view, { objects, cut });
    this.lastCrop = cut.crop ?? this.lastCrop;
    this.version++;
    this.onEdit?.();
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
    const { view, timeline, animation } = this;
    const hasMoved = this.navigation.advance(elapsed);
    if (hasMoved) this.storedIndex = undefined;
    timeline.advance(elapsed);
    const [before, now] = [view.seconds, timeline.seconds];
    view.seconds = now;
    // A sequence changes when its next frame has loaded.
    const hasPlayed = before !== now && animation.differs(before, now);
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
    const { objects, ...rest } = this.viewAt(size);
    const view = { ...structuredClone(rest), objects };
    return { size: { ...size }, view, pose: structuredClone(this.orbit?.pose) };
  }
}
