import type { Scope } from '../core/scope.ts';
import { instanceStage } from './01-instance.ts';
import { validationStage } from './02-validation.ts';
import { surfaceStage } from './03-surface.ts';
import { physicalDeviceStage } from './04-physical-device.ts';
import { deviceStage } from './05-device.ts';
import { swapchainStage } from './06-swapchain.ts';
import { imageViewsStage } from './07-image-views.ts';
import { attachmentsStage } from './08-attachments.ts';
import { shadersStage } from './09-shaders.ts';
import { pipelineStage } from './10-pipeline.ts';
import { buffersStage } from './11-buffers.ts';
import { textureStage } from './12-texture.ts';
import { descriptorsStage } from './13-descriptors.ts';
import { commandsStage } from './14-commands.ts';
import { syncStage } from './15-sync.ts';
import { presentStage } from './16-present.ts';
import type { Request, Stage } from './stage.ts';

const IN_ORDER = [
  instanceStage,
  validationStage,
  surfaceStage,
  physicalDeviceStage,
  deviceStage,
  swapchainStage,
  imageViewsStage,
  attachmentsStage,
  shadersStage,
  pipelineStage,
  buffersStage,
  textureStage,
  descriptorsStage,
  commandsStage,
  syncStage,
  presentStage,
] as const;

type Outputs<Stages> = Stages extends readonly [
  { run(...args: never): infer Output },
  ...infer Rest,
]
  ? Awaited<Output> & Outputs<Rest>
  : unknown;

/** The request and all that the stages have added to it. A member is there once its stage has run. */
export type Context = Request & Outputs<typeof IN_ORDER>;

export type AnyStage = Stage<Context, object>;

export const STAGES: readonly AnyStage[] = IN_ORDER;

export const sourceOf = (stage: AnyStage): string =>
  `app/stages/${String(STAGES.indexOf(stage) + 1).padStart(2, '0')}-${stage.name}.ts`;

/** What a new frame of a sequence replaces, and what any new scene does. */
export const DATA_STAGES: readonly AnyStage[] = [buffersStage, textureStage, descriptorsStage];
export const SCENE_STAGES: readonly AnyStage[] = [shadersStage, pipelineStage, ...DATA_STAGES];

/** What a new size replaces. */
export const SIZE_STAGES: readonly AnyStage[] = [
  swapchainStage,
  imageViewsStage,
  attachmentsStage,
  syncStage,
];

/** Lets the stepper watch each stage of a run. */
type Around = (stage: AnyStage, work: () => Promise<void>) => Promise<void>;

interface Result {
  readonly scope: Scope;
  readonly output: object;
}

/** Runs stages, each in a scope of its own, and keeps what they made. */
export class StartUp {
  context: Context;
  private readonly results = new Map<AnyStage, Result>();

  constructor(
    private readonly scope: Scope,
    private request: Request,
  ) {
    this.context = request as Context;
  }

  skips(stage: AnyStage): boolean {
    return stage.needsWindow === true && !this.request.display;
  }

  /**
   * Runs `stages` in order, with `changes` to the request. What they made on an earlier run is
   * freed only when all have succeeded, so a scene that fails to load leaves the last one intact.
   */
  async run(
    stages: readonly AnyStage[],
    changes: Partial<Request> = {},
    around: Around = (_, work) => work(),
  ): Promise<void> {
    const made = new Map<AnyStage, Result>();
    let input = { ...this.context, ...changes };
    try {
      for (const stage of stages.filter((each) => !this.skips(each))) {
        const work = () =>
          this.scope.build(stage.name, async (scope) => {
            const output = await stage.run(input, scope);
            made.set(stage, { scope, output });
            input = { ...input, ...output };
          });
        await around(stage, work);
      }
    } catch (error) {
      for (const { scope } of [...made.values()].reverse()) scope.close();
      throw error;
    }

    for (const stage of stages.toReversed()) this.results.get(stage)?.scope.close();
    for (const [stage, result] of made) this.results.set(stage, result);
    this.request = { ...this.request, ...changes };
    this.gather();
  }

  scopeOf(stage: AnyStage): Scope | undefined {
    return this.results.get(stage)?.scope;
  }

  /** Destroys what a stage made. Those after it must have been undone first. */
  undo(stage: AnyStage): void {
    this.results.get(stage)?.scope.close();
    this.results.delete(stage);
    this.gather();
  }

  private gather(): void {
    const outputs = [...this.results.values()].map(({ output }) => output);
    this.context = Object.assign({}, this.request, ...outputs) as Context;
  }
}
