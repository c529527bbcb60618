// The sixteen stages, in order.
import { instanceStage } from '../stages/01-instance.ts';
import { validationStage } from '../stages/02-validation.ts';
import { surfaceStage } from '../stages/03-surface.ts';
import { physicalDeviceStage } from '../stages/04-physical-device.ts';
import { deviceStage } from '../stages/05-device.ts';
import { swapchainStage } from '../stages/06-swapchain.ts';
import { imageViewsStage } from '../stages/07-image-views.ts';
import { attachmentsStage } from '../stages/08-attachments.ts';
import { shadersStage } from '../stages/09-shaders.ts';
import { pipelineStage } from '../stages/10-pipeline.ts';
import { buffersStage } from '../stages/11-buffers.ts';
import { textureStage } from '../stages/12-texture.ts';
import { descriptorsStage } from '../stages/13-descriptors.ts';
import { commandsStage } from '../stages/14-commands.ts';
import { syncStage } from '../stages/15-sync.ts';
import { presentStage, type HasScene } from '../stages/16-present.ts';
import type { HasSize, Request, Stage } from '../stages/stage.ts';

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
  ? Output & Outputs<Rest>
  : unknown;

/** All that the stages make. Each stage's own type says which part of this it needs. */
export type Made = Outputs<typeof IN_ORDER> & Partial<HasScene>;

/** The request, and what the stages that have run so far have made. */
export type Context = Request & HasSize & Partial<Made>;

export type AnyStage = Stage<HasSize & Made, Partial<Made>>;

export const STAGES: readonly AnyStage[] = IN_ORDER;

export const sourceOf = (stage: AnyStage): string =>
  `app/stages/${String(STAGES.indexOf(stage) + 1).padStart(2, '0')}-${stage.name}.ts`;

export const indexOfStage = (name: string): number =>
  STAGES.findIndex((stage) => stage.name === name);

/** What a window's new size replaces. */
export const SIZE_STAGES: readonly AnyStage[] = [
  swapchainStage,
  imageViewsStage,
  attachmentsStage,
  syncStage,
  presentStage,
];
