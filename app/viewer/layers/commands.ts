// Writes the `vitrail layers` line that does from a shell what the tab is showing.
import type { Size } from '../../core/geometry.ts';
import type { EyeImages } from '../../formats/eye-images.ts';
import { overlays, type Comparison } from '../../render/layers/comparison.ts';
import * as angle from '../../scene/eye-angles.ts';
import type { Rig } from '../../scene/eyes.ts';
import { asOperand, flags, pictureWords } from '../command-line.ts';
import type { Document } from '../document.ts';
import { commandLine } from '../shell.ts';
import type { LayerSettings } from './source.ts';

const opticsWords = ({ angles = [], cant }: Partial<Rig>): string[] => [
  ...(cant === undefined ? [] : ['--cant', ...angle.cant.words(cant)]),
  ...angles.flatMap((each) => ['--eye-fov', ...angle.frustum.words(each)]),
];

function layersLine(
  words: string[],
  { compare, pair, wipe, heatScale, align }: Comparison,
  isAlignable = true,
): string {
  const comparing = flags({
    compare,
    pair,
    align: isAlignable && overlays(compare) && align,
    wipe: compare === 'wipe' && wipe,
    'heat-scale': compare === 'difference' && heatScale,
  });
  return commandLine(['vitrail', 'layers', ...words, ...comparing, '-o', 'layers']);
}

export function sceneCommand(
  document: Document,
  size: Size,
  rig: Rig,
  comparison: Comparison,
): string {
  const { views, ipd, convergence } = rig;
  const hasLens = !!document.orbit;
  const words = [
    ...pictureWords(document, size),
    ...flags({ views, ipd, convergence: hasLens && convergence }),
    ...(hasLens ? opticsWords(rig) : []),
    ...flags({ mode: comparison.passMode, 'across-modes': comparison.acrossModes }),
  ];
  return layersLine(words, comparison, hasLens);
}

export function imagesCommand(
  { paths, split }: EyeImages,
  settings: LayerSettings,
  comparison: Comparison,
): string {
  const { headset } = settings;
  return layersLine(
    [...paths.map(asOperand), ...flags({ split, headset }), ...opticsWords(settings)],
    comparison,
  );
}
