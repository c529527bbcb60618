// A headset's runtime must make the Vulkan instance and device, so the window moves to new ones
// when a headset starts. When it stops, the window stays on them.
import { Failure } from '../../core/errors.ts';
import type { Scope } from '../../core/scope.ts';
import { vkDestroySurfaceKHR } from '../../native/vulkan.ts';
import type { HasInstance } from '../../stages/01-instance.ts';
import type { HasSurface } from '../../stages/03-surface.ts';
import type { Request } from '../../stages/stage.ts';
import { startDevice, startInstance } from '../../stages/start-device.ts';
import { Headset, type HeadsetOptions } from '../../xr/headset.ts';
import { openRuntime, type Runtime } from '../../xr/runtime.ts';

/** Ends the frame loop, which starts again on a new device. */
export class DeviceChange extends Error {}

/** It lasts as long as the window, which its tabs do not. */
export class HeadsetLink {
  headset?: Headset;
  /** Why the headset that was asked for did not start. */
  failure?: Failure;
  private waiting?: { runtime: Runtime; scope: Scope };
  private session?: Scope;
  private isRequired: boolean;

  /** With `options`, the window starts in the headset, or does not start. */
  constructor(
    private readonly scope: Scope,
    private readonly onMessage: Request['onMessage'],
    private readonly options?: HeadsetOptions,
  ) {
    this.isRequired = !!options;
    if (options) this.connect();
  }

  /** The next device will be the runtime's. */
  connect(): void {
    this.waiting = this.scope.buildNow('runtime', (scope) => ({
      runtime: openRuntime(scope, this.onMessage),
      scope,
    }));
  }

  disconnect(): void {
    this.session?.close();
  }

  /** As `startDevice`, with the surface that goes with that device. */
  startDevice(scope: Scope, request: Request, usual: HasInstance & HasSurface) {
    const { waiting, isRequired } = this;
    [this.waiting, this.isRequired] = [undefined, false];
    try {
      if (waiting)
        return scope.buildNow('headset', (inner) => this.start(inner, request, usual, waiting));
    } catch (error) {
      waiting?.scope.close();
      if (isRequired || !(error instanceof Failure)) throw error;
      this.failure = error;
    }
    return { ...usual, ...startDevice(scope, request, usual) };
  }

  private start(
    scope: Scope,
    usual: Request,
    { window }: HasSurface,
    connection: NonNullable<typeof this.waiting>,
  ) {
    const request = { ...usual, maker: connection.runtime.maker };
    const made = startInstance(scope, request);
    const surface = window.createSurface(made.instance);
    scope.defer('VkSurfaceKHR window', () => vkDestroySurfaceKHR(made.instance, surface));
    const before = { ...made, window, surface };
    const device = { ...before, ...startDevice(scope, request, before) };
    this.session = scope.child('session');
    this.session.defer('runtime', () => {
      this.headset = this.session = undefined;
      connection.scope.close();
    });
    this.headset = new Headset(this.session, connection.runtime, device, this.options);
    return device;
  }
}
