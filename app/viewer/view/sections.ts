// The parts of the View tab's panel that only read and set the document.
import { BLACK, TRANSPARENT, WHITE, type Rgba } from '../../core/colour.ts';
import { capitalised, numbered } from '../../core/text.ts';
import { POINT_COLOURS } from '../../core/view.ts';
import { framePosition } from '../../formats/open-together.ts';
import { partsOf } from '../../scene/group.ts';
import { modesFor } from '../../scene/shot.ts';
import {
  buttons,
  choice,
  facts,
  hint,
  slider,
  text,
  toggle,
  type Widgets,
} from '../../ui/widgets.ts';
import { renderCommand } from '../command-line.ts';
import type { Document } from '../document.ts';
import type { Workspace } from '../workspace.ts';

export const sceneSection = ({ opened, facts: rows }: Document): Widgets => [
  facts(rows),
  opened.notes.map((note) => text(capitalised(note), 'caution', 'small')),
];

const BACKGROUNDS = new Map<Rgba, string>([
  [BLACK, 'Black'],
  [[0.2, 0.2, 0.2, 1], 'Grey'],
  [WHITE, 'White'],
  [TRANSPARENT, 'None'],
]);

const MODE_HINTS: Partial<Record<string, string>> = {
  depth: 'Pale yellow is near, and violet far.',
  ellipsoids: 'Two standard deviations of each splat that is at least 15% opaque.',
  overdraw: 'Splats over each pixel: violet is 5, red 30, amber 180, pale yellow 1,000.',
};

export function pictureSection(workspace: Workspace, document: Document): Widgets {
  const { view, scene, orbit, navigation, options } = document;
  const parts = partsOf(scene);
  const splats = parts.find((part) => part.kind === 'splats');
  const degree = splats?.shDegree ?? 0;
  const own = options.background ?? (scene.kind === 'tiles' ? scene.backgroundColour : undefined);
  const modeHint = MODE_HINTS[view.mode];
  return [
    choice('Show', modesFor(scene), view.mode, (mode) => document.change({ mode }), capitalised),
    modeHint !== undefined && hint(modeHint),
    choice(
      'Background',
      [...new Set([...(own ? [own] : []), ...BACKGROUNDS.keys()])],
      view.background,
      (background) => document.change({ background }),
      (colour) => BACKGROUNDS.get(colour) ?? 'Own',
    ),
    splats &&
      choice<typeof view.antialias>(
        'Anti-aliasing filter',
        ['auto', 'off', 0.1, 0.3],
        view.antialias,
        (antialias) => document.change({ antialias }),
        (value) => (value === 'auto' ? "File's" : capitalised(`${value}`)),
      ),
    degree > 0 &&
      choice(
        'Harmonics up to degree',
        [0, 1, 2, 3].slice(0, degree + 1),
        Math.min(view.shDegree, degree),
        (shDegree) => document.change({ shDegree }),
      ),
    parts.some(({ kind }) => kind === 'points') && [
      choice(
        'Colour points by',
        POINT_COLOURS,
        view.pointColour,
        (pointColour) => document.change({ pointColour }),
        (name) => (name === 'rgb' ? 'RGB' : capitalised(name)),
      ),
      slider({
        label: 'Point size',
        value: view.pointSize,
        range: [0.1, 4],
        step: 0.05,
        onChange: (pointSize) => document.change({ pointSize }),
      }),
    ],
    orbit &&
      slider({
        label: 'Field of view',
        value: orbit.goal.fov,
        text: `${Math.round(orbit.goal.fov)}°`,
        range: [10, 120],
        step: 1,
        onChange: (fov) => orbit.goTo({ fov }),
      }),
    buttons(
      { label: 'Frame', onPress: () => navigation.frame(workspace.viewport) },
      !!orbit && {
        label: 'Next up axis',
        onPress: () => document.standOnNextAxis(workspace.viewport),
      },
      {
        label: 'Copy as command',
        onPress: () => workspace.copy(renderCommand(document, workspace.viewport)),
      },
    ),
  ];
}

export function timelineSection(document: Document): Widgets {
  const { timeline, frameOptions } = document;
  const { sequence } = document.opened;
  const seconds = timeline.seconds % timeline.duration;
  const frame =
    sequence &&
    `, frame ${numbered(Math.floor(framePosition(sequence, document.moment)), sequence.frames)}`;
  return [
    slider({
      label: 'Time',
      value: seconds,
      text: `${seconds.toFixed(2)} s${frame ?? ''}`,
      range: [0, timeline.end],
      step: sequence && !sequence.isTracked ? 1 / timeline.fps : 0.01,
      onChange: (to) => Object.assign(timeline, { seconds: to, isPlaying: false }),
    }),
    buttons({
      label: timeline.isPlaying ? 'Pause' : 'Play',
      onPress: () => timeline.togglePlaying(),
    }),
    choice(
      'Speed',
      [0.25, 0.5, 1, 2, 4],
      timeline.speed,
      (speed) => (timeline.speed = speed),
      (speed) => `${speed}×`,
    ),
    toggle('Loop', timeline.loops, (loops) => (timeline.loops = loops)),
    sequence?.isTracked && [
      toggle(
        'Trails',
        !!frameOptions.trails,
        (trails) => (document.frameOptions = { ...frameOptions, trails }),
      ),
      toggle(
        'Hide the background',
        !!frameOptions.hideBackground,
        (hideBackground) => (document.frameOptions = { ...frameOptions, hideBackground }),
      ),
    ],
  ];
}

export function camerasSection(document: Document): Widgets {
  const { stored, storedIndex } = document;
  if (!stored) return [];
  const index = storedIndex ?? 0;
  return [
    slider({
      label: storedIndex === undefined ? 'Camera' : stored.cameras[index].name,
      id: 'Camera',
      value: index,
      text: storedIndex === undefined ? 'free' : numbered(index, stored.cameras.length),
      range: [0, stored.cameras.length - 1],
      step: 1,
      onChange: (to) => document.lookThrough(to),
    }),
    hint('[ and ] step through them. Any move leaves the camera.'),
    stored.notes.map((note) => text(capitalised(note), 'caution', 'small')),
  ];
}
