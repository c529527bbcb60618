// An OpenXR session: its states, and the room that its poses are given in.
import { UnavailableError } from '../core/errors.ts';
import type { Scope } from '../core/scope.ts';
import type { DeviceHandles } from '../gpu/gpu.ts';
import * as xr from '../native/openxr.ts';
import { XR } from '../native/openxr.ts';
import type { VkInstance } from '../native/vulkan.ts';
import { destroyOnClose, STEREO, type Runtime } from './runtime.ts';
import { EYE_HEIGHT } from './standing.ts';

export const NO_TURN = { x: 0, y: 0, z: 0, w: 1 };

/** How long a runtime has to wind a session down, once it is asked to. */
const MOST_EXIT_MS = 2000;

export class RuntimeGone extends UnavailableError {
  constructor(cause: string) {
    super(`the OpenXR runtime or its headset went away (${cause})`);
  }
}

/** Y is up, and 0 on the floor. Where the runtime knows no floor, the user is taken to be standing. */
function createRoom(session: xr.XrSession): xr.XrSpace {
  const hasFloor = xr.xrEnumerateReferenceSpaces(session).includes(XR.REFERENCE_SPACE_TYPE_STAGE);
  return xr.xrCreateReferenceSpace(session, {
    referenceSpaceType: hasFloor ? XR.REFERENCE_SPACE_TYPE_STAGE : XR.REFERENCE_SPACE_TYPE_LOCAL,
    poseInReferenceSpace: { orientation: NO_TURN, position: { y: hasFloor ? 0 : -EYE_HEIGHT } },
  });
}

export class Session {
  readonly handle: xr.XrSession;
  readonly room: xr.XrSpace;
  state = XR.SESSION_STATE_IDLE;
  /** While it is, the runtime must be given frames, even if they are empty. */
  isRunning = false;
  /** The user has recentred, with effect from this display time. */
  recentresAt?: bigint;
  private exitBy = Infinity;

  constructor(
    scope: Scope,
    private readonly runtime: Runtime,
    { instance, physicalDevice, device, queueFamily }: DeviceHandles & { instance: VkInstance },
  ) {
    const binding = { instance, physicalDevice, device, queueFamilyIndex: queueFamily };
    this.handle = xr.xrCreateSession(runtime.instance, {
      next: { XrGraphicsBindingVulkanKHR: binding },
      systemId: runtime.systemId,
    });
    // Its spaces go with it.
    destroyOnClose(scope, 'XrSession vitrail', () => xr.xrDestroySession(this.handle));
    this.room = createRoom(this.handle);
  }

  get isOver(): boolean {
    return this.state === XR.SESSION_STATE_EXITING || performance.now() > this.exitBy;
  }

  /** Frames must go on until it is over. */
  requestExit(): void {
    if (this.exitBy < Infinity) return;
    this.exitBy = this.isRunning ? performance.now() + MOST_EXIT_MS : 0;
    if (this.isRunning) xr.xrRequestExitSession(this.handle);
  }

  followEvents(): void {
    for (;;) {
      const { result, value: event } = xr.xrPollEvent(this.runtime.instance);
      if (result === XR.EVENT_UNAVAILABLE) return;
      if (event.XrEventDataInstanceLossPending) throw new RuntimeGone('it is shutting down');
      if (event.XrEventDataSessionStateChanged)
        this.enter(event.XrEventDataSessionStateChanged.state);
      this.recentresAt ??= event.XrEventDataReferenceSpaceChangePending?.changeTime;
    }
  }

  private enter(state: xr.XrSessionState): void {
    this.state = state;
    if (state === XR.SESSION_STATE_LOSS_PENDING) throw new RuntimeGone('its session was lost');
    if (state === XR.SESSION_STATE_READY) {
      xr.xrBeginSession(this.handle, { primaryViewConfigurationType: STEREO });
      this.isRunning = true;
    } else if (state === XR.SESSION_STATE_STOPPING) {
      this.isRunning = false;
      xr.xrEndSession(this.handle);
    }
  }
}
