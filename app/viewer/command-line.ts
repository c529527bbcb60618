// Writes the commands that do from a shell what the window is showing.
import { hexColour } from '../core/colour.ts';
import { sizeText, type Size } from '../core/geometry.ts';
import { defaultView, type Cut } from '../core/view.ts';
import type { Edits } from '../formats/convert/convert.ts';
import type { Comparison } from '../render/layers/comparison.ts';
import type { Rig } from '../scene/eyes.ts';
import type { Document } from './document.ts';

/** For a POSIX shell, where nothing between single quotes is special. */
export const shellQuoted = (word: string): string =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** A name that starts with a dash would be read as a flag. */
const asOperand = (path: string): string => (path.startsWith('-') ? `./${path}` : path);

type Value = string | number | boolean | readonly number[] | undefined;

/** Rounded to 15 digits, which drops only the noise of arithmetic. */
const numberText = (value: number): string => String(Number(value.toPrecision(15)));

function flag(name: string, value: Value): string[] {
  if (value === undefined || value === false) return [];
  if (value === true) return [`--${name}`];
  return [`--${name}`, typeof value === 'string' ? value : [value].flat().map(numberText).join()];
}

const flags = (values: Record<string, Value>): string[] =>
  Object.entries(values).flatMap(([name, value]) => flag(name, value));

const cutFlags = ({ crop, minOpacity, maxSize }: Cut = {}): string[] =>
  flags({
    crop: crop && [...crop.min, ...crop.max],
    'min-opacity': minOpacity || undefined,
    'max-size': maxSize,
  });

const line = (...words: string[]): string => ['vitrail', ...words].map(shellQuoted).join(' ');

/** The files, the camera and the picture's settings. */
function pictureWords(document: Document, size: Size): string[] {
  const { opened, view, options, timeline, frameOptions } = document;
  const { eye, target, up, fov, near, region, parallax } = document.navigation.options(size);
  const usual = defaultView([]);
  const changed = <Name extends 'mode' | 'antialias' | 'shDegree' | 'pointColour' | 'pointSize'>(
    name: Name,
  ) => (view[name] === usual[name] ? undefined : view[name]);
  return [
    ...opened.paths.map(asOperand),
    ...flags({
      size: sizeText(size),
      ...{ eye, target, up, fov, near, parallax },
      region: region && [region.x, region.y, region.width, region.height],
      background: view.background[3] === 0 ? 'transparent' : hexColour(view.background),
      time: timeline.seconds || undefined,
      fps: options.fps,
      lod: options.lod,
      trails: frameOptions.trails,
      'hide-background': frameOptions.hideBackground,
      show: changed('mode'),
      antialias: changed('antialias'),
      'sh-degree': changed('shDegree'),
      'point-colour': changed('pointColour'),
      'point-size': changed('pointSize'),
      'splat-path': options.splatPath,
      grid: view.showGrid,
    }),
    ...[...view.hiddenLayers].flatMap((name) => flag('hide-layer', name)),
    ...[...view.revealedLayers].flatMap((name) => flag('reveal-layer', name)),
    ...cutFlags(view.cut),
  ];
}

export function renderCommand(document: Document, size: Size): string {
  const { stored, storedIndex } = document;
  const output =
    stored && storedIndex !== undefined
      ? [
          ...flags({
            cameras: asOperand(stored.path),
            frames: `${storedIndex}:${storedIndex + 1}`,
          }),
          '-o',
          'frames',
        ]
      : ['-o', 'view.png'];
  return line('render', ...pictureWords(document, size), ...output);
}

export function layersCommand(
  document: Document,
  size: Size,
  rig: Rig,
  comparison: Comparison,
): string {
  const { views, ipd, convergence, cant, angles = [] } = rig;
  const { compare, pair, passMode, acrossModes, wipe, heatScale } = comparison;
  return line(
    'layers',
    ...pictureWords(document, size),
    ...flags({ views, ipd, convergence, cant: cant || undefined }),
    ...angles.flatMap((each) => flag('eye-fov', each)),
    ...flags({
      mode: passMode,
      compare,
      pair,
      'across-modes': acrossModes,
      wipe: compare === 'wipe' && wipe,
      'heat-scale': compare === 'difference' && heatScale,
    }),
    ...['-o', 'layers'],
  );
}

export const convertCommand = (input: string, output: string, edits: Edits): string =>
  line(
    'convert',
    asOperand(input),
    asOperand(output),
    ...cutFlags(edits.cut),
    ...flags({
      rotate: edits.rotate,
      translate: edits.translate,
      'sh-degree': edits.shDegree,
      for: edits.for,
      frame: edits.frame,
      lod: edits.lod,
      'hide-background': edits.hideBackground,
    }),
  );
