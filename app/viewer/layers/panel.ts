// The Layers tab's widgets.
import { sizeText, type Size } from '../../core/geometry.ts';
import { capitalised, counted } from '../../core/text.ts';
import type { Target } from '../../gpu/target.ts';
import { enumName } from '../../native/vulkan.ts';
import {
  ALIGNMENTS,
  COMPARE_MODES,
  comparesWithItself,
  overlays,
  PASS_MODES,
  type Comparison,
} from '../../render/layers/comparison.ts';
import type { EyeAngles, Rig } from '../../scene/eyes.ts';
import { HEADSET_NAMES, HEADSETS, type HeadsetName } from '../../scene/headsets.ts';
import {
  choice,
  facts,
  hint,
  slider,
  text,
  toggle,
  type TreeNode,
  type Widget,
  type Widgets,
} from '../../ui/widgets.ts';
import type { Change, LayerSettings } from './source.ts';

const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export function comparisonWidgets(comparison: Comparison, views: number, change: Change): Widgets {
  const { compare, pair, acrossModes, wipe, heatScale, align } = comparison;
  const layerChoice = (label: string, side: 0 | 1) =>
    choice(label, upTo(views), pair[side], (layer) =>
      change({ pair: side ? [pair[0], layer] : [layer, pair[1]] }),
    );
  return [
    choice(
      'Show',
      COMPARE_MODES,
      compare,
      (mode) => change({ compare: mode }),
      (mode) => capitalised(mode.replace('-by-', ' by ')),
    ),
    compare !== 'grid' && layerChoice('Layer', 0),
    compare !== 'grid' && compare !== 'single' && !acrossModes && layerChoice('Against layer', 1),
    overlays(compare) &&
      !acrossModes &&
      choice('Align at', ALIGNMENTS, align, (to) => change({ align: to }), capitalised),
    compare === 'wipe' &&
      slider({
        label: 'Wipe, which can also be dragged',
        value: wipe,
        range: [0, 1],
        step: 0.01,
        onChange: (to) => change({ wipe: to }),
      }),
    compare === 'difference' &&
      choice('Hottest difference', [2, 4, 16, 64, 128, 254], heatScale, (to) =>
        change({ heatScale: to }),
      ),
    compare === 'difference' && hint('Black is where the two are the same.'),
    comparesWithItself(comparison) &&
      text('A layer is being compared with itself.', 'caution', 'small'),
  ];
}

export function passWidgets({ passMode, acrossModes }: Comparison, change: Change): Widgets {
  return [
    toggle('Compare the two', acrossModes, (isOn) => change({ acrossModes: isOn })),
    !acrossModes &&
      choice('Drawn in', PASS_MODES, passMode, (mode) => change({ passMode: mode }), capitalised),
  ];
}

const EDGES = ['Outer', 'Inner', 'Upper', 'Lower'];

/** `none` names the choice of no headset. Angles of the user's own choose nothing. */
export const headsetChoice = (
  { headset, angles }: LayerSettings,
  none: string,
  change: Change,
): Widget =>
  choice<HeadsetName | undefined | null>(
    'Headset',
    [undefined, ...HEADSET_NAMES],
    angles ? null : headset,
    (name) => change({ headset: name ?? undefined, angles: undefined, cant: undefined }),
    (name) => (name ? HEADSETS[name].title : none),
  );

/** What the controls are scaled to, for the open scene and the device. */
export interface Usual {
  readonly ipd: number;
  readonly distance?: number;
  readonly mostViews: number;
  readonly eyeSize?: Size;
}

export function eyeWidgets(
  rig: Rig,
  settings: LayerSettings,
  usual: Usual,
  change: Change,
): Widgets {
  const { views, ipd, convergence, angles, cant = 0 } = rig;
  const { distance } = usual;
  const stepFor = (value: number): number => 10 ** Math.floor(Math.log10(value / 20));
  return [
    choice(
      'Views',
      upTo(Math.min(usual.mostViews, 8)).map((i) => i + 1),
      views,
      (count) => change({ views: count, pair: undefined, angles: settings.angles?.slice(0, 1) }),
    ),
    slider({
      label: 'Eye distance',
      value: ipd,
      range: [0, 5 * usual.ipd],
      step: stepFor(usual.ipd),
      onChange: (to) => change({ ipd: to }),
    }),
    distance !== undefined && [
      toggle('Converge', convergence !== undefined, (isOn) =>
        change({ convergence: isOn ? Number(distance.toPrecision(3)) : undefined }),
      ),
      convergence !== undefined &&
        slider({
          label: 'Convergence distance',
          value: convergence,
          range: [distance / 5, 3 * distance],
          step: stepFor(distance),
          onChange: (to) => change({ convergence: to }),
        }),
      headsetChoice(settings, 'None', change),
      angles &&
        EDGES.map((edge, i) =>
          slider({
            label: `${edge} angle`,
            value: angles[0][i],
            text: `${Number(angles[0][i].toFixed(1))}°`,
            range: [5, 75],
            step: 1,
            onChange: (to) => change({ angles: [angles[0].with(i, to) as unknown as EyeAngles] }),
          }),
        ),
      slider({
        label: 'Cant',
        value: cant,
        text: `${cant}°`,
        range: [-20, 20],
        step: 0.5,
        onChange: (to) => change({ cant: to }),
      }),
    ],
    choice<Size | undefined>(
      'Size of each eye',
      [
        ...new Set([
          undefined,
          HEADSETS[settings.headset ?? 'quest-3'].size,
          usual.eyeSize,
          settings.eyeSize,
        ]),
      ],
      settings.eyeSize,
      (eyeSize) => change({ eyeSize }),
      (size) => (size ? sizeText(size) : 'Fit'),
    ),
  ];
}

const hex = (handle: bigint): string => `0x${handle.toString(16)}`;

/** `parts` are the one-layer views that multipass draws through, on an image of their own. */
export function imageWidgets(target: Target, parts: readonly Target[]): Widgets {
  const imageNode = (name: string, children: TreeNode[]): Widget => ({
    kind: 'tree',
    root: { label: `VkImage, ${name}`, detail: counted(target.layers, 'layer'), children },
  });
  return [
    facts([
      ['Size', sizeText(target.size)],
      ['Format', enumName('VkFormat', target.format.colour).replace('VK_FORMAT_', '')],
      ['View mask', `0b${target.format.viewMask.toString(2)}`],
    ]),
    imageNode('multiview', [{ label: 'array view', detail: hex(target.colour.image.view) }]),
    parts.length > 0 &&
      imageNode(
        'multipass',
        parts.map(({ colour }, layer) => ({
          label: `layer ${layer} view`,
          detail: hex(colour.image.view),
        })),
      ),
  ];
}
