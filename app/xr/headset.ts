// A scene in a headset. `turn` is one frame, from the runtime's prediction to the hand-over.
import { blankCamera } from '../core/camera.ts';
import { UnavailableError, UsageError } from '../core/errors.ts';
import { IDENTITY, sizeText, type Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { defaultView, type View } from '../core/view.ts';
import { recordScene } from '../gpu/drawable.ts';
import type { Frame } from '../gpu/frame.ts';
import type { DeviceHandles, Gpu } from '../gpu/gpu.ts';
import { Output } from '../gpu/output.ts';
import type { Renderer } from '../gpu/renderer.ts';
import * as xr from '../native/openxr.ts';
import { OpenXrError, XR } from '../native/openxr.ts';
import type { VkInstance } from '../native/vulkan.ts';
import { firstViewIn, type Shot } from '../project/shot.ts';
import type { Project } from '../scene/project.ts';
import type { Scene } from '../scene/scene.ts';
import { depthRangeOf, type Subject } from '../scene/subject.ts';
import { connectControllers } from './controllers.ts';
import { DepthOutput } from './depth-output.ts';
import { aim, headOf, NEAR, type Eye } from './eyes.ts';
import { Moves } from './moves.ts';
import { EYES, STEREO, type Runtime } from './runtime.ts';
import { RuntimeGone, Session } from './session.ts';
import { standIn } from './standing.ts';
import { createSwapchain, type Swapchain } from './swapchain.ts';

export interface HeadsetOptions {
  /** By default, what the runtime recommends. */
  readonly eyeSize?: Size;
  /** How long one of the scene's units is. */
  readonly metres?: number;
  /** Draws every splat, however long a frame then takes. */
  readonly exact?: boolean;
  /** False gives the runtime no depth, which saves drawing it. */
  readonly depth?: boolean;
}

/** Between turns, while the session is not running and so nothing else waits. */
export const IDLE_MS = 20;

/** Of the display's period. The rest is for the outputs, the window and the runtime's own work. */
const SHARES = { drawing: 0.8, ofThatForDepth: 0.25 };
/** Monado's period until its display has started. Empty frames, never late, bring out the true one. */
const GUESS = { periodMs: 16, mostFrames: 200 };
/** After a stall, a held stick goes on from where it was. */
const LONGEST_STEP_SECONDS = 0.25;
/** In metres, for the `depth` mode to show a map's sheet. */
const SHEET_DEPTHS = [0.5, 5];

/** In place of how a window paces the same view. */
const WHOLE_AND_ON_TIME = { patienceMs: undefined, draftScale: undefined, stepMs: undefined };

const LOCATED = XR.VIEW_STATE_ORIENTATION_VALID_BIT | XR.VIEW_STATE_POSITION_VALID_BIT;
const LOSSES = [XR.ERROR_INSTANCE_LOST, XR.ERROR_SESSION_LOST, XR.ERROR_RUNTIME_FAILURE];

export class Headset {
  readonly session: Session;
  readonly size: Size;
  readonly moves = new Moves();
  /** The display's own period. A runtime predicts a multiple of it for a program that is late. */
  periodMs = Infinity;
  private readonly cameras = Array.from({ length: EYES }, blankCamera);
  /** What the last frame was drawn with. It is the same object every time. */
  readonly view = defaultView(this.cameras);
  private readonly colour: { swapchain: Swapchain; output: Output };
  private readonly depth?: { swapchain: Swapchain; output: DepthOutput };
  private readonly readHands;
  private home = IDENTITY;
  private subject?: Subject;
  private lastTime?: bigint;
  private guesses = 0;

  constructor(
    scope: Scope,
    readonly runtime: Runtime,
    device: DeviceHandles & { instance: VkInstance; gpu: Gpu },
    private readonly options: HeadsetOptions = {},
  ) {
    const { gpu } = device;
    const { largestSize: most, recommendedSize, takesDepth } = runtime;
    const size = (this.size = options.eyeSize ?? recommendedSize);
    if (size.width > most.width || size.height > most.height)
      throw new UsageError(`--eye-size is past this headset's ${sizeText(most)}`);
    this.session = new Session(scope, runtime, device);
    const { handle } = this.session;
    const colour = createSwapchain(gpu, scope, handle, 'colour', size);
    if (!colour) throw new UnavailableError('the OpenXR runtime offers no 8-bit sRGB format');
    this.colour = { swapchain: colour, output: new Output(gpu, scope, colour) };
    const depth =
      takesDepth && options.depth !== false && createSwapchain(gpu, scope, handle, 'depth', size);
    if (depth) this.depth = { swapchain: depth, output: new DepthOutput(gpu, scope, depth) };
    this.readHands = connectControllers(scope, runtime, this.session);
  }

  get givesDepth(): boolean {
    return !!this.depth;
  }

  /** In the next frame, the scene will stand before the user. A map's sheet is in the room's place. */
  stand(scene: Scene, { view, pose, first }: Omit<Shot, 'size'>, { isMeasured }: Project): void {
    const { metres = isMeasured ? 1 : undefined } = this.options;
    const found = pose && (first ?? firstViewIn(scene, { ...view, up: pose.up }, this.size));
    this.subject = found?.subject;
    this.home = found ? standIn(found, pose, metres) : IDENTITY;
    this.session.recentresAt = 0n;
  }

  /**
   * Draws `renderer`'s scene with all of `view` but its cameras, if the runtime wants a picture, and
   * returns whether it did. With no view, the headset is given an empty frame.
   */
  turn(renderer: Renderer, view?: View, wantsExit = false): boolean {
    try {
      if (wantsExit) this.session.requestExit();
      this.session.followEvents();
      return this.session.isRunning && this.frame(renderer, view);
    } catch (error) {
      const isLoss = error instanceof OpenXrError && LOSSES.includes(error.result);
      throw isLoss ? new RuntimeGone(error.message) : error;
    }
  }

  private frame(renderer: Renderer, view?: View): boolean {
    const { handle, room: space } = this.session;
    const predicted = xr.xrWaitFrame(handle, null);
    const displayTime = predicted.predictedDisplayTime;
    const periodMs = Number(predicted.predictedDisplayPeriod) / 1e6;
    const isSettled = periodMs !== GUESS.periodMs || ++this.guesses > GUESS.mostFrames;
    if (isSettled) this.periodMs = Math.min(this.periodMs, periodMs);
    xr.xrBeginFrame(handle, null);

    const located =
      isSettled &&
      predicted.shouldRender &&
      xr.xrLocateViews(handle, { viewConfigurationType: STEREO, displayTime, space });
    const layers: xr.XrCompositionLayerProjection[] = [];
    if (view && located && (located.viewState.viewStateFlags & LOCATED) === LOCATED) {
      this.move(located.views, displayTime);
      this.look(located.views, view);
      this.draw(renderer);
      layers.push({ space, views: located.views.map((eye, index) => this.layerOf(eye, index)) });
    }
    xr.xrEndFrame(handle, { displayTime, environmentBlendMode: this.runtime.blendMode, layers });
    return layers.length > 0;
  }

  private move(eyes: readonly Eye[], time: bigint): void {
    const { session, moves } = this;
    const head = headOf(eyes);
    if (session.recentresAt !== undefined && session.recentresAt <= time) {
      moves.reset(this.home, head);
      session.recentresAt = undefined;
    }
    const seconds = Math.min(Number(time - (this.lastTime ?? time)) / 1e9, LONGEST_STEP_SECONDS);
    this.lastTime = time;
    moves.advance(this.readHands(time), head, seconds);
  }

  private look(eyes: readonly Eye[], from: View): void {
    const { view, cameras, subject } = this;
    const { toScene } = this.moves;
    const [red, green, blue, alpha] = from.background;
    eyes.forEach((eye, index) => aim(cameras[index], eye, toScene));
    Object.assign(view, from, WHOLE_AND_ON_TIME, {
      cameras,
      background: [red * alpha, green * alpha, blue * alpha, 1],
      depthRange: subject
        ? depthRangeOf(subject, cameras[0])
        : SHEET_DEPTHS.map((metres) => metres * toScene.scale),
    });
  }

  /** Depth comes first, so that the target is left with the picture, for the window to mirror. */
  private draw(renderer: Renderer): void {
    const { view, colour, depth } = this;
    const { mode, samples } = view;
    const ms = this.options.exact ? undefined : SHARES.drawing * this.periodMs;
    const forDepth = depth ? SHARES.ofThatForDepth : 0;
    renderer.resize(this.size);
    const into = (swapchain: Swapchain, output: (frame: Frame, image: number) => void): void => {
      const frame = renderer.frames.begin();
      recordScene(frame, renderer.drawable, view, renderer.target);
      output(frame, swapchain.acquire());
      frame.submit();
      swapchain.release();
    };
    if (depth) {
      Object.assign(view, { mode: 'depth', samples: 1, draftMs: ms && ms * forDepth });
      into(depth.swapchain, (frame, image) =>
        depth.output.draw(frame, renderer.target, image, this.cameras[0].near),
      );
    }
    Object.assign(view, { mode, samples, draftMs: ms && ms * (1 - forDepth) });
    into(colour.swapchain, (frame, image) => colour.output.draw(frame, renderer.target, image));
  }

  private layerOf({ pose, fov }: Eye, index: number): xr.XrCompositionLayerProjectionView {
    // Depth is reversed: the runtime's nearZ is the distance at 0, and its farZ that at 1.
    const XrCompositionLayerDepthInfoKHR = this.depth && {
      subImage: this.depth.swapchain.subImage(index),
      minDepth: 0,
      maxDepth: 1,
      nearZ: Infinity,
      farZ: NEAR,
    };
    const subImage = this.colour.swapchain.subImage(index);
    return { next: { XrCompositionLayerDepthInfoKHR }, pose, fov, subImage };
  }
}
