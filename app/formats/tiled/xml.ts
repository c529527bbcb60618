// Tiled saves the same things as XML and as JSON. XML is recast in the JSON format's shape here,
// so that everything after this file reads one form.
import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { FileError } from '../../core/errors.ts';
import type { Bulk } from './bulk.ts';

type Fields = Record<string, unknown>;

export interface Document {
  /** What the file says that it is, if it says. */
  readonly kind?: string;
  readonly fields: Fields;
}

const LAYER_TYPES: Partial<Record<string, string>> = {
  layer: 'tilelayer',
  objectgroup: 'objectgroup',
  imagelayer: 'imagelayer',
  group: 'group',
};

const childrenOf = (element: XmlElement, name?: string): XmlElement[] =>
  element.children.filter(
    (node): node is XmlElement => node instanceof XmlElement && (!name || node.name === name),
  );

/** Cells are text, or else one <tile> each. Tiled takes those that are left out as empty. */
function cellsOf(element: XmlElement, encoding: string | undefined, bulk: Bulk): unknown {
  if (encoding) return element.text.trim() ? bulk.redeem(element.text) : { some: [] };
  return { some: childrenOf(element, 'tile').map(({ attributes }) => Number(attributes.gid ?? 0)) };
}

function dataFields(data: XmlElement, bulk: Bulk): Fields {
  const { encoding, compression } = data.attributes;
  // Field by field, which takes far less memory than a spread when there are very many.
  const chunks = childrenOf(data, 'chunk').map((chunk) => {
    const { x, y, width, height } = chunk.attributes;
    return { x, y, width, height, data: cellsOf(chunk, encoding, bulk) };
  });
  return {
    encoding,
    compression,
    ...(chunks.length ? { chunks } : { data: cellsOf(data, encoding, bulk) }),
  };
}

const pointsOf = ({ attributes }: XmlElement): Fields[] =>
  (attributes.points ?? '')
    .trim()
    .split(/\s+/)
    .filter(Boolean)
    .map((pair) => {
      const [x, y] = pair.split(',');
      return { x, y };
    });

/** A class has members, and a list has items. */
function valueOf(property: XmlElement): unknown {
  const { type, value } = property.attributes;
  if (type === 'list')
    return childrenOf(property, 'item').map((each) => ({ value: valueOf(each) }));
  if (type !== 'class') return value ?? property.text.trim();
  const members = childrenOf(property, 'properties').flatMap((each) => childrenOf(each));
  return Object.fromEntries(members.map((each) => [each.attributes.name, valueOf(each)]));
}

function objectOf(element: XmlElement, bulk: Bulk): Fields {
  return element.children.length === 0 ? element.attributes : recast(element, bulk);
}

function recast(element: XmlElement, bulk: Bulk): Fields {
  const fields: Fields = { ...element.attributes };
  const append = (key: string, value: unknown): void =>
    void ((fields[key] ??= []) as unknown[]).push(value);
  for (const key of ['layers', 'tilesets', 'tiles', 'objects']) delete fields[key];
  const parseObjects = (text: string): Fields[] =>
    withRoot(`<objectgroup>${text}</objectgroup>`, (root) =>
      childrenOf(root, 'object').map((each) => objectOf(each, bulk)),
    );

  for (const child of childrenOf(element)) {
    const { name, attributes } = child;
    if (Object.hasOwn(LAYER_TYPES, name))
      append('layers', { ...recast(child, bulk), type: LAYER_TYPES[name] });
    else if (name === 'tileset' || name === 'tile') append(`${name}s`, recast(child, bulk));
    else if (name === 'object')
      append('objects', bulk.redeemObject(objectOf(child, bulk), parseObjects));
    else if (name === 'data') Object.assign(fields, dataFields(child, bulk));
    else if (name === 'tileoffset') fields.tileoffset = { ...attributes };
    else if (name === 'animation')
      fields.animation = childrenOf(child).map((frame) => ({ ...frame.attributes }));
    else if (name === 'ellipse' || name === 'point' || name === 'capsule') fields[name] = true;
    else if (name === 'polygon' || name === 'polyline') fields[name] = pointsOf(child);
    else if (name === 'text') fields.text = { ...attributes, text: child.text };
    else if (name === 'image') {
      const embedded = childrenOf(child, 'data').at(0)?.text;
      fields.image = embedded
        ? `data:;base64,${bulk.redeem(embedded).toString()}`
        : attributes.source;
      fields.transparentcolor = attributes.trans;
      [fields.imagewidth, fields.imageheight] = [attributes.width, attributes.height];
    } else if (name === 'properties') {
      fields.properties = childrenOf(child).map((each) => ({
        ...each.attributes,
        value: valueOf(each),
      }));
    }
  }
  return fields;
}

function withRoot<T>(text: string, work: (root: XmlElement) => T): T {
  try {
    // This parser expands only XML's five built-in entities, and never reads another file.
    return work(parseXml(text).root as XmlElement);
  } catch (error) {
    if (error instanceof RangeError) throw new FileError('its XML is nested too deeply');
    if (!(error instanceof XmlError)) throw error;
    throw new FileError(
      `its XML is cut off or malformed: ${error.message.split('\n')[0].slice(0, 160)}`,
    );
  }
}

export const parseTmx = (text: string, bulk: Bulk): Document =>
  withRoot(text, (root) => {
    const fields = recast(root, bulk);
    if (root.name !== 'template') return { kind: root.name, fields };
    const first = (key: string): unknown => (fields[key] as unknown[] | undefined)?.[0];
    return { kind: root.name, fields: { object: first('objects'), tileset: first('tilesets') } };
  });
