// Writes what reflect.js found as a TypeScript module: a Shader, with a class for each block.

const VIEWS = { float: 'floats', int: 'integers', uint: 'words' };

/** Numbers that lie side by side share one view. A mat3's columns and std140's arrays do not. */
function flattened(type) {
  const { element, isMatrix, count, stride } = type;
  const isPacked =
    element?.scalar && element.bytes === stride && (isMatrix || element.length === 1);
  return isPacked ? { ...element, length: count * element.length } : type;
}

/** An expression for a value of this type that starts `at` words into the block. */
function valueAt(given, at, depth = 0) {
  const { scalar, length, members, name, element, count, stride } = flattened(given);
  if (scalar) return `this.${VIEWS[scalar]}.subarray(${at}, ${at} + ${length})`;
  if (members) return `new ${name}(this.words.buffer, this.words.byteOffset + 4 * (${at}))`;
  const item = valueAt(element, `${at} + ${stride / 4} * i${depth}`, depth + 1);
  return `Array.from({ length: ${count} }, (_, i${depth}) => ${item})`;
}

function memberOf({ name, offset, type }) {
  if (type.bytes > 4 || !type.scalar) return `readonly ${name} = ${valueAt(type, offset / 4)};`;
  // SPIR-V stores a bool as a uint.
  const takes = type.scalar === 'uint' ? 'number | boolean' : 'number';
  const place = `this.${VIEWS[type.scalar]}[${offset / 4}]`;
  return `get ${name}(): ${takes} { return ${place}; } set ${name}(value: ${takes}) { ${place} = Number(value); }`;
}

const structsIn = (type) =>
  type.members
    ? [...type.members.flatMap((member) => structsIn(member.type)), type]
    : type.element
      ? structsIn(type.element)
      : [];

const classOf = ({ name, bytes, members }) =>
  [
    `export class ${name} extends Block {`,
    `  static override readonly bytes = ${bytes};`,
    ...members.map((member) => `  ${memberOf(member)}`),
    '}',
  ].join('\n');

export function emit(path, { blocks, ...shader }, blockModule) {
  const facts = Object.entries({ path, ...shader }).filter(([, value]) => value !== undefined);
  return [
    `// The build made this from native-shaders/${path}.`,
    ...(blocks.length ? [`import { Block } from '${blockModule}';`] : []),
    ...facts.map(([name, value]) => `export const ${name} = ${JSON.stringify(value)} as const;`),
    ...new Set(blocks.flatMap(structsIn).map(classOf)),
    '',
  ].join('\n');
}
