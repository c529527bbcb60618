// How the open files are looked at: the view, the camera and the clock.
import { vec3 } from 'gl-matrix';
import { asKind, type Pose } from '../core/camera.ts';
import type { Rgba } from '../core/colour.ts';
import { vector, type Box, type Size, type Vec3 } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import type { Cameras } from '../formats/cameras/read.ts';
import type { OpenOptions } from '../formats/format.ts';
import {
  framePosition,
  haveSameAssets,
  withProject,
  type Moment,
  type OpenedFiles,
} from '../formats/open-together.ts';
import { factsOf } from '../project/summary.ts';
import { refitted } from '../headless/series.ts';
import type { RenderOptions } from '../project/loader.ts';
import type { Scene } from '../scene/scene.ts';
import { composeShot, subjectIn, type Shot, type ShotOptions } from '../project/shot.ts';
import { mainPartOf, partsOf, projectIn } from '../scene/group.ts';
import { animationOf, kindOf, modesFor, sceneBounds } from '../project/kinds/kinds.ts';
import type { Project } from '../project/project.ts';
import { shownIn } from '../project/selection.ts';
import type { Shown } from '../scene/select/runs.ts';
import { movedCamera, poseThrough } from '../scene/stored-camera.ts';
import { Arrangement } from './arrangement.ts';
import { Orbit } from './navigation/orbit.ts';
import { Pan } from './navigation/pan.ts';
import { Surroundings } from './navigation/surroundings.ts';
import { Timeline } from './timeline.ts';

export interface DocumentOptions
  extends ShotOptions, RenderOptions, OpenOptions, Omit<Moment, 'seconds'> {}

const MOST_NAMES_IN_THE_PANEL = 12;

export class Viewing extends Arrangement {
  readonly view: View;
  navigation: Orbit | Pan;
  readonly timeline: Timeline;
  facts;
  frameOptions: Pick<Moment, 'trails' | 'hideBackground'>;
  /** Counts changes to the picture, so that each tab knows when to draw again. */
  version = 0;
  stored?: Cameras & { path: string };
  /** The stored camera that is being looked through, until the user moves. */
  storedIndex?: number;

  /** What a map has in place of a lens. */
  readonly flat;
  /** The background that the file or the command line gave. */
  readonly ownBackground?: Rgba;
  /** The box as it was when it was last on. */
  lastCrop?: Box;

  /** The way up that the scene has until the user gives another. */
  protected readonly ownUp: Vec3;
  private hasJumped = false;
  protected isDragged = false;
  private animation;

  constructor(
    opened: OpenedFiles,
    readonly options: DocumentOptions,
    size: Size,
  ) {
    const { scene } = opened;
    const { view, pose, subject, first: opening } = composeShot(scene, { ...options, size });
    super(opened, { ...opened.project, cut: view.cut, up: options.up ?? opened.project.up });
    const first = mainPartOf(scene);
    // Said outright, since the window copies this over the view of the files before.
    this.view = Object.assign(view, { showsSelection: false });
    this.facts = factsOf(opened, MOST_NAMES_IN_THE_PANEL);
    this.timeline = new Timeline(opened, options.seconds, view, options.fps);
    this.animation = animationOf(scene, view);
    this.frameOptions = { trails: options.trails, hideBackground: options.hideBackground };
    this.ownUp = subject?.up ?? opened.project.world.up;
    this.lastCrop = view.cut.crop;
    this.flat = kindOf(first).flat;
    this.ownBackground = options.background ?? this.flat?.background(first);
    view.background = this.ownBackground ?? view.background;
    if (subject && pose)
      this.navigation = new Orbit(
        subject,
        pose,
        options.near,
        new Surroundings(() => ({ scene: this.opened.scene, view }), opening),
      );
    else {
      const { min, max } = sceneBounds(scene);
      const bounds = { x: min[0], y: min[1], width: max[0] - min[0], height: max[1] - min[1] };
      this.navigation = new Pan(bounds, size, options.region);
      // Seen whole, a world's maps would slide over each other.
      this.navigation.hasParallax = options.parallax ?? opened.format !== 'world';
    }
    if (!(options.eye ?? options.target ?? options.region ?? opened.project.pose))
      this.navigation.framedFor = size;
  }

  get orbit(): Orbit | undefined {
    return this.navigation instanceof Orbit ? this.navigation : undefined;
  }

  /** Only where every part can be. */
  get canMultisample(): boolean {
    return partsOf(this.scene).every((part) => kindOf(part).offers(part).samples);
  }

  get shown(): Shown[] {
    return shownIn(this.project, this.current, this.view.pointSize);
  }

  /** A unit vector. */
  get up(): Vec3 {
    return vec3.normalize(vector(), this.project.up ?? this.ownUp) as Vec3;
  }

  /** Where the camera is, or is on its way to. A copy. */
  get pose(): Pose {
    return structuredClone(this.orbit!.goal);
  }

  /** The project, with the camera. */
  get forSaving(): Project {
    return { ...this.project, pose: this.pose };
  }

  get moment(): Moment {
    return { ...this.frameOptions, seconds: this.timeline.seconds, fps: this.timeline.fps };
  }

  /** Differs whenever the device needs other objects, or another frame of a sequence. */
  get frameKey(): string {
    const { sequence } = this.opened;
    const { trails = false, hideBackground = false } = this.frameOptions;
    const assets = this.project.objects.map(({ file, part }) => [file, part]);
    const frame = sequence && [framePosition(sequence, this.moment), trails, hideBackground];
    return JSON.stringify([assets, frame]);
  }

  /** A file that was saved again keeps the camera and the settings. */
  continueFrom({ navigation, view, timeline }: Viewing): void {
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
    if (this.orbit) this.orbit.subject = this.findSubject();
    this.navigation.frame(size);
  }

  /** The device now has this scene, of these files. */
  show(opened: OpenedFiles, scene: Scene): void {
    const isNowWhole = this.isStreamed && opened !== this.opened;
    const hasOthers = isNowWhole || !haveSameAssets(opened.project, this.opened.project);
    // A file may have been added meanwhile.
    if (hasOthers) this.opened = isNowWhole ? opened : withProject(this.opened, opened.project);
    this.scene = scene;
    this.followProject();
    if (!hasOthers) return;
    this.facts = factsOf(this.opened, MOST_NAMES_IN_THE_PANEL);
    if (this.orbit) this.orbit.subject = this.findSubject();
    if (!modesFor(scene).includes(this.view.mode)) this.view.mode = 'colour';
    this.animation = animationOf(scene, this.view);
    this.timeline.fit(this.opened, this.animation.duration);
  }

  /** With no easing. */
  jumpTo(pose: Pose): void {
    this.orbit?.goTo(pose);
    this.orbit?.advance(Infinity);
    this.hasJumped = true;
  }

  protected findSubject() {
    const { project, opened, view } = this;
    const isAsOpened = project.objects === opened.project.objects && !projectIn(opened.scene);
    const scene = isAsOpened ? opened.scene : withProject(opened, project).scene;
    return { ...subjectIn(scene, { ...view, objects: project.objects }), up: this.ownUp };
  }

  protected followProject(): void {
    const { objects, cut } = this.project;
    if (this.isLoaded) Object.assign(this.view, { objects, cut });
    this.lastCrop = cut.crop ?? this.lastCrop;
    this.version++;
  }

  lookThrough(index: number): void {
    const { stored, orbit } = this;
    if (!stored || !orbit) return;
    this.storedIndex = (index + stored.cameras.length) % stored.cameras.length;
    const { camera } = stored.cameras[this.storedIndex];
    orbit.goTo(poseThrough(movedCamera(this.project.objects[0].transform, camera), orbit.subject));
    // The orbit waits at the same pose, to take over at the user's next move.
    orbit.advance(Infinity);
    this.version++;
  }

  /** Moves the camera and the clock on. Returns whether the picture is on the move. */
  advance(elapsed: number): boolean {
    const { view, timeline, animation } = this;
    const { isDragged } = this;
    const hasMoved = this.navigation.advance(elapsed) || this.hasJumped;
    this.hasJumped = this.isDragged = false;
    if (hasMoved) this.storedIndex = undefined;
    timeline.advance(elapsed);
    const [before, now] = [view.seconds, timeline.seconds];
    view.seconds = now;
    // A sequence changes when its next frame has loaded.
    const hasPlayed = before !== now && animation.differs(before, now);
    if (hasMoved || hasPlayed) this.version++;
    return hasMoved || isDragged;
  }

  /** The view for a picture of this size. It is the same object every time. */
  viewAt(size: Size): View {
    const { view, stored, storedIndex } = this;
    this.navigation.aim(view, size);
    if (stored && storedIndex !== undefined) {
      const { camera, size: own } = stored.cameras[storedIndex];
      view.cameras = [
        {
          ...refitted(movedCamera(this.project.objects[0].transform, camera), own, size),
          near: asKind('perspective', view.cameras[0]).near,
        },
      ];
    }
    return view;
  }

  /** A copy, which later moves leave alone. */
  shotAt(size: Size): Shot {
    const rest = structuredClone({ ...this.viewAt(size), objects: [], showsSelection: false });
    const view = { ...rest, objects: (this.isLoaded ? this.project : this.opened.project).objects };
    return {
      size: { width: size.width, height: size.height },
      view,
      pose: structuredClone(this.orbit?.pose),
    };
  }
}
