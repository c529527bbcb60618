// The card that keeps the chosen thing on show beside the picture.
import { capitalised, grouped } from '../../core/text.ts';
import { keyOf, layerItem, objectWithId, outlineOf, type Item } from '../../scene/tiles/items.ts';
import type { Properties } from '../../scene/tiles/objects.ts';
import { buttons, facts, gap, hint, row, text, type Widgets } from '../../ui/widgets.ts';
import { describe, nameOrNone } from './describe.ts';
import type { Selection } from './selection.ts';

const MOST_IN_STACK = 20;
/** A property may hold a whole script, and the card is laid out at every move of the pointer. */
const MOST_CHARACTERS = 2000;
const MOST_PROPERTIES = 500;

const cut = (value: string): string =>
  value.length > MOST_CHARACTERS ? `${value.slice(0, MOST_CHARACTERS)}…` : value;

const heading = (words: string): Widgets => [gap(4), row({ label: words, font: 'strong' })];

function propertyList(
  selection: Selection,
  title: string,
  properties: Properties,
  map: number,
): Widgets {
  if (properties.length === 0) return [];
  const shown = properties.slice(0, MOST_PROPERTIES);
  const follow = (id: string): void => {
    const target = objectWithId(selection.scene, map, Number(id));
    if (target) selection.jumpTo(target);
    else selection.workspace.say(`The map has no object #${id}.`);
  };
  const links = shown.flatMap(({ name, value }) => {
    const id = /^object #(\d+)$/.exec(value)?.[1];
    return id
      ? row({ label: `Go to ${name}`, tone: 'accent', detail: `#${id}`, onPress: () => follow(id) })
      : [];
  });
  return [
    heading(title),
    facts(shown.map(({ name, value }) => [cut(name), cut(value.replaceAll('\r', ''))])),
    shown.length < properties.length &&
      hint(`and ${grouped(properties.length - shown.length)} more`),
    links,
  ];
}

/** Innermost first. */
function holdersOf({ scene }: Selection, item: Item): Item[] {
  if (item.is === 'map') return [];
  const { layer } = item;
  const depths = item.is === 'layer' ? item.depth : layer.paths.length;
  const layers = Array.from({ length: depths }, (_, depth) => layerItem(scene, layer, depth));
  return [...layers.filter(({ is }) => is !== 'map').reverse(), { is: 'map', map: layer.map }];
}

export function itemCard(selection: Selection, item: Item): Widgets {
  const { scene, stack } = selection;
  const { title, detail, facts: rows, properties, inherited = [] } = describe(scene, item);
  const map = item.is === 'map' ? item.map : item.layer.map;
  const link = (list: string, other: Item) => {
    const { title: label, detail: own } = describe(scene, other);
    return row({
      label,
      id: `${list} ${keyOf(other)}`,
      detail: other.is === 'cell' ? nameOrNone(other.layer.name) : own,
      tone: 'accent',
      isChosen: selection.has(other),
      onPress: () => selection.choose(other, stack),
    });
  };
  const holders = holdersOf(selection, item);
  return [
    text(cut(title), 'text', 'strong'),
    item.is !== 'object' && hint(capitalised(detail)),
    facts(rows.filter(([, value]) => value).map(([name, value]) => [name, cut(value)])),
    propertyList(selection, 'Properties', properties, map),
    propertyList(selection, 'Properties of its tile', inherited, map),
    properties.length + inherited.length === 0 && hint('It has no properties.'),
    holders.length > 0 && [heading('Part of'), holders.map((each) => link('holder', each))],
    stack.length > 1 && [
      heading('Under the click'),
      stack.slice(0, MOST_IN_STACK).map((each) => link('clicked', each)),
      stack.length > MOST_IN_STACK && hint(`and ${grouped(stack.length - MOST_IN_STACK)} more`),
    ],
    gap(8),
    buttons(
      outlineOf(scene, item).length > 0 && {
        label: 'Go to it',
        onPress: () => selection.jumpTo(item, stack),
      },
      { label: 'Close', onPress: () => selection.choose(undefined) },
    ),
  ];
}
