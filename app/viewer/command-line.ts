// Writes the commands that do from a shell what the window is showing.
import type { Size } from '../core/geometry.ts';
import { numbersText } from '../core/values.ts';
import { defaultView, type Cut } from '../core/view.ts';
import type { Edits } from '../formats/convert/convert.ts';
import { wordsFor, type SettingName, type Settings } from '../project/settings.ts';
import type { Document } from './document.ts';
import { commandLine } from './shell.ts';

/** A name that starts with a dash would be read as a flag. */
export const asOperand = (path: string): string => (path.startsWith('-') ? `./${path}` : path);

type Value = string | number | boolean | readonly number[] | undefined;

function flag(name: string, value: Value): string[] {
  if (value === undefined || value === false) return [];
  if (value === true) return [`--${name}`];
  return [`--${name}`, typeof value === 'string' ? value : numbersText(...[value].flat())];
}

export const flags = (values: Record<string, Value>): string[] =>
  Object.entries(values).flatMap(([name, value]) => flag(name, value));

const cutSettings = (cut: Cut = {}): Settings => ({
  ...cut,
  minOpacity: cut.minOpacity || undefined,
});

const line = (...words: string[]): string => commandLine(['vitrail', ...words]);

/** The files, the camera and the picture's settings. */
export function pictureWords(document: Document, size: Size): string[] {
  const { view, options, timeline, frameOptions } = document;
  const { fps, lod, columns, splatPath } = options;
  const usual: Settings = { ...defaultView([]), background: undefined };
  const changed = Object.entries(view).filter(
    ([name, value]) => value !== usual[name as SettingName],
  );
  return [
    ...document.work.operands.paths.map(asOperand),
    ...wordsFor({
      ...Object.fromEntries(changed),
      ...document.navigation.options(size),
      ...frameOptions,
      ...cutSettings(view.cut),
      ...{ size, fps, lod, columns, splatPath },
      seconds: timeline.seconds || undefined,
    }),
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

export function convertCommand(input: string, output: string, edits: Edits): string {
  const { cut, shDegree, lod, columns, hideBackground, rotate, translate, frame } = edits;
  return line(
    'convert',
    asOperand(input),
    asOperand(output),
    ...wordsFor({ ...cutSettings(cut), shDegree, lod, columns, hideBackground }),
    ...flags({ rotate, translate, for: edits.for, frame }),
  );
}
