// The parts of the View tab's panel that only read and set the document.
import { capitalised, numbered } from '../../core/text.ts';
import type { View } from '../../core/view.ts';
import { framePosition } from '../../formats/open-together.ts';
import { partsOf } from '../../scene/group.ts';
import { kindOf, modesFor } from '../../project/kinds/kinds.ts';
import { BACKGROUNDS, SETTINGS, type SettingName } from '../../project/settings.ts';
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
import { controlFor } from './controls.ts';

export const sceneSection = ({ opened, facts: rows }: Document): Widgets => [
  facts(rows),
  // In a project, or among several files, each starts with its file's name.
  opened.notes.map((note) =>
    text(
      opened.paths.length > 1 || opened.format === 'project' ? note : capitalised(note),
      'caution',
      'small',
    ),
  ),
];

const MODE_HINTS: Partial<Record<string, string>> = {
  depth: 'Pale yellow is near, and violet far.',
  ellipsoids: 'Two standard deviations of each splat that is at least 15% opaque.',
  overdraw: 'Splats over each pixel: violet is 5, red 31, amber 180, pale yellow 1,000.',
};

/** The controls that the scene's kinds ask for. Each of these settings is a part of the view. */
function ownControls(document: Document): Widgets {
  const offers = partsOf(document.scene).map((part) => kindOf(part).offers(part));
  return (Object.keys(SETTINGS) as (SettingName & keyof View)[]).map((name) => {
    const offered = offers.flatMap((each): unknown[] => [each[name] ?? []].flat());
    if (offered.length === 0 || (name === 'samples' && !document.canMultisample)) return false;
    const choices = offered.includes(true) ? undefined : [...new Set(offered)];
    const value = document.view[name];
    // Of what a scene does not have, a limit means its highest choice, and any other its first.
    const fallback = choices?.at(typeof value === 'number' ? -1 : 0);
    return controlFor<typeof name, unknown>(
      name,
      !choices || choices.includes(value) ? value : fallback,
      (chosen) => document.change({ [name]: chosen }),
      { choices },
    );
  });
}

export function pictureSection(workspace: Workspace, document: Document): Widgets {
  const { view, scene, orbit, ownBackground } = document;
  const modeHint = MODE_HINTS[view.mode];
  return [
    controlFor('mode', view.mode, (mode) => document.change({ mode }), {
      choices: modesFor(scene),
    }),
    modeHint !== undefined && hint(modeHint),
    controlFor('background', view.background, (background) => document.change({ background }), {
      choices: [...new Set([...(ownBackground ? [ownBackground] : []), ...BACKGROUNDS.keys()])],
    }),
    ownControls(document),
    orbit &&
      controlFor('fov', orbit.goal.fov, (fov) => orbit.goTo({ fov }), {
        text: `${Math.round(orbit.goal.fov)}°`,
      }),
    buttons(
      { label: 'Frame', onPress: () => document.frame(workspace.viewport) },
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
    sequence?.isTracked &&
      (['trails', 'hideBackground'] as const).map((name) =>
        controlFor(name, !!frameOptions[name], (isOn) => {
          document.frameOptions = { ...frameOptions, [name]: isOn };
        }),
      ),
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
