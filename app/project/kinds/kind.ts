// All that differs from one kind of scene to the next. Other code asks here, and tests no kind.
import type { Rgba } from '../../core/colour.ts';
import type { Box, Vec3 } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import type { Drawable, LoadContext, SceneChoices } from '../../gpu/drawable.ts';
import type { NumberedPart, Surface } from '../../reference/surface.ts';
import type { SplatOptions } from '../../render/splats/renderer.ts';
import type { Part } from '../../scene/part-view.ts';
import type { Asset } from '../../scene/scene.ts';
import type { SettingName, Settings } from '../settings.ts';
import type { Shot, ShotOptions } from '../shot-options.ts';

/** `crop` comes with levelling, deleting and export. */
export type Tool = 'crop' | 'filter';

/** The settings for the panel. A list narrows a setting's choices, or gives the scene's own. */
export type Offers = { readonly [Name in SettingName]?: true | readonly Settings[Name][] };

/** What `info` says besides a count and bounds. */
export interface Details {
  readonly axes?: string;
  /** The unit vector that is taken as up. A map has none. */
  readonly up?: Vec3;
  readonly shDegree?: number;
  readonly antialiasVariance?: number;
  readonly layers?: readonly string[];
  /** Those of a mesh, besides its triangles. */
  readonly lines?: number;
  readonly points?: number;
  readonly animations?: readonly string[];
  readonly variants?: readonly string[];
}

export interface Animation {
  /** In seconds. */
  readonly duration: number;
  /** Whether the pictures at these two times differ. */
  differs(before: number, now: number): boolean;
}

/** What only a scene that is seen without a lens has. */
export interface Flat<Of> {
  shot(scene: Of, options: ShotOptions): Shot;
  background(scene: Of): Rgba | undefined;
  /** What is kept of a view when the file is saved again. */
  keptOf(scene: Of, view: View): Partial<View>;
}

export interface Kind<Of extends Asset = Asset> {
  /** What `count` counts. */
  readonly unit: string;
  count(scene: Of): number;
  bounds(scene: Of): Box;
  details(scene: Of): Details;
  animation?(scene: Of, view: Partial<View>): Animation;
  /** The scene with the positions that it has in this view, for framing. */
  posed?(scene: Of, view: Partial<View>): Of;
  /** Turns names that a user gave into the scenes' own, and refuses any that they lack. */
  choose?(scenes: readonly Of[], view: Partial<View>): Partial<View>;
  readonly flat?: Flat<Of>;

  /** Whether its renderer can draw less, and stop half way, as `View.draftMs` and `stepMs` ask. */
  readonly hasDrafts?: boolean;
  readonly modes: readonly View['mode'][];
  readonly tools: readonly Tool[];
  offers(scene: Of): Offers;
  /** Those of the stepper's choices that its renderer obeys. */
  readonly obeys: readonly (keyof SceneChoices)[];

  /** Puts all of a scene's parts of this kind on a device. It imports its renderer only now. */
  load(
    context: LoadContext,
    parts: readonly Part<Of>[],
    options: SplatOptions,
  ): Promise<Drawable[]>;
  /** The same picture by the CPU reference. */
  paint(surface: Surface, parts: readonly NumberedPart<Of>[]): void;
  /** What the reference leaves out of this view, if anything. */
  unpainted?(scene: Of, view: View): string | undefined;
}
