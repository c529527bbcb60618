// One command of a frame: the attachments after it, and what it worked with.
import type { Size } from '../../core/geometry.ts';
import type { Command } from '../../inspector/inspector.ts';
import type { Snapshot } from '../../inspector/snapshot.ts';
import { sourceText } from '../../inspector/sources.ts';
import { pictures } from '../../ui/drawings.ts';
import { facts, fold, text, type Widgets } from '../../ui/widgets.ts';
import { membersText } from './call-list.ts';
import { sourceFold } from './source-view.ts';

const absence = 'not written yet';

export function attachmentPictures(
  { colour, depth, names = {} }: Snapshot,
  layer: number,
  size: Size,
  tallest: number,
): Widgets {
  const { range } = depth?.[layer] ?? {};
  const values = range
    ? `, ${range[0].toPrecision(3)} to ${range[1].toPrecision(3)}; nearer is greater`
    : depth
      ? ', all 0'
      : '';
  return [
    pictures(
      [
        {
          caption: `Colour${names.colour ? `: "${names.colour}"` : ''}`,
          bitmap: colour?.[layer],
          absence,
        },
        {
          caption: `Depth${names.depth ? `: "${names.depth}"` : ''}${values}`,
          bitmap: depth?.[layer],
          absence,
        },
      ],
      size.width / size.height,
      tallest,
    ),
  ];
}

export function commandDetails(command: Command): Widgets {
  const {
    index,
    name,
    summary,
    args,
    shaders = [],
    pipeline,
    resources,
    pushConstants,
    uniforms = {},
  } = command;
  const table = (heading: string, rows: Record<string, string> = {}) =>
    Object.keys(rows).length > 0 && fold(heading, true, () => [facts(Object.entries(rows))]);
  return [
    text(`${index}. ${name}`, 'text', 'strong'),
    summary !== '' && text(summary),
    table('Pipeline', pipeline && { shaders: shaders.join(', '), ...pipeline }),
    table('Bound resources', resources),
    !!pushConstants &&
      fold('Push constants', true, () => [membersText(pushConstants as Command['args'])]),
    Object.keys(uniforms).length > 0 && fold('Uniforms', false, () => [membersText(uniforms)]),
    fold({ label: 'Arguments', id: `arguments ${!!pipeline}`, font: 'strong' }, !pipeline, () => [
      membersText(args),
    ]),
    shaders
      .map((shader) => `native-shaders/${shader}`)
      .map((path) => sourceFold({ path, text: sourceText(path) }, false)),
  ];
}
