// Reads Khronos' vk.xml or xr.xml into plain descriptions of types and commands.
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import type { Api } from './apis.ts';

/** A struct's member or a command's parameter. */
export interface Declaration {
  name: string;
  type: string;
  pointers: number;
  isConst: boolean;
  /** For an array stored in place, such as `float color[4]`. */
  fixedLength?: number;
  /** For a pointer to an array: the declaration that holds its length. */
  countedBy?: string;
  optional: boolean;
  /** For sType: the one value that it may have. */
  requiredValue?: string;
}

export interface StructType {
  category: 'struct' | 'union';
  name: string;
  members: Declaration[];
  /** The structs whose pNext chain this one may join. */
  extends: string[];
  /** The struct that it starts as, and can be passed for. */
  parent?: string;
}

export type RegistryType =
  | StructType
  | { category: 'handle' | 'funcpointer'; name: string }
  | { category: 'enum'; name: string; wide: boolean; values: Map<string, bigint> }
  | { category: 'bitmask'; name: string; wide: boolean; bits?: string };

export interface Command {
  name: string;
  returns: string;
  parameters: Declaration[];
  successCodes: string[];
  extension?: string;
}

export interface Registry {
  api: Api;
  headerVersion: string;
  types: Map<string, RegistryType>;
  /** Those of the wanted versions and extensions, as are the next two. */
  commands: Command[];
  typeNames: string[];
  /** Those that belong to no enum, as C spells their values. */
  constants: Map<string, string>;
}

const VENDOR = /_(KHR|EXT|NV|AMD)$/;

const list = (text: string | undefined): string[] => text?.split(',') ?? [];

/** Later registries describe Vulkan SC too, in elements marked with an `api`. */
const children = (parent: XmlElement, name: string): XmlElement[] =>
  parent.children.filter(
    (node): node is XmlElement =>
      node instanceof XmlElement &&
      node.name === name &&
      list(node.attributes.api ?? 'vulkan').some((api) => ['vulkan', 'openxr'].includes(api)),
  );

const childText = (parent: XmlElement, name: string): string =>
  children(parent, name).at(0)?.text ?? '';

function readDeclaration(element: XmlElement, constants: Map<string, string>): Declaration {
  const { len, optional, noautovalidity, values } = element.attributes as Partial<
    Record<string, string>
  >;
  const code = element.text.replace(childText(element, 'comment'), '');
  const length = /\[(\w+)\]/.exec(code)?.[1];
  const pointers = code.split('*').length - 1;
  const count = list(len).find((part) => part !== 'null-terminated');
  return {
    name: childText(element, 'name'),
    type: childText(element, 'type'),
    pointers,
    isConst: code.trimStart().startsWith('const'),
    fixedLength: length ? Number(constants.get(length) ?? length) : undefined,
    // pCode's length is given as a formula on codeSize, which counts bytes.
    countedBy: pointers ? (count?.includes('codeSize') ? 'codeSize' : count) : undefined,
    optional: list(optional)[0] === 'true' || noautovalidity === 'true',
    requiredValue: values,
  };
}

function readType(element: XmlElement, constants: Map<string, string>): RegistryType | undefined {
  const { category, alias, structextends, parentstruct, requires, bitvalues } = element.attributes;
  const name = element.attributes.name ?? childText(element, 'name');
  if (alias) return undefined;
  switch (category) {
    case 'struct':
    case 'union': {
      const members = children(element, 'member').map((each) => readDeclaration(each, constants));
      return { category, name, members, extends: list(structextends), parent: parentstruct };
    }
    case 'handle':
    case 'funcpointer':
      return { category, name };
    case 'basetype':
      // OpenXR's atoms, such as XrPath, are opaque and of 64 bits, as handles are.
      return element.text.includes('XR_DEFINE_ATOM') ? { category: 'handle', name } : undefined;
    case 'enum':
      return { category, name, wide: /^Xr.*FlagBits|FlagBits2$/.test(name), values: new Map() };
    case 'bitmask': {
      const wide = childText(element, 'type').endsWith('Flags64');
      return { category, name, wide, bits: bitvalues ?? requires };
    }
    default:
      return undefined;
  }
}

/** The numbering rules are those of the "Assigning Extension Token Values" style guide. */
function enumValue(element: XmlElement, extensionNumber?: string): bigint {
  const { value, bitpos, offset, extnumber, dir } = element.attributes;
  if (bitpos) return 1n << BigInt(bitpos);
  if (!offset) return BigInt(value);
  const magnitude = 1e9 + (Number(extnumber ?? extensionNumber) - 1) * 1000 + Number(offset);
  return BigInt(dir === '-' ? -magnitude : magnitude);
}

export function readRegistry(xml: string, api: Api): Registry {
  const root = parseXml(xml).root as XmlElement;
  const grandchildren = (parent: XmlElement, outer: string, inner: string): XmlElement[] =>
    children(parent, outer).flatMap((each) => children(each, inner));

  const constants = new Map(
    grandchildren(root, 'enums', 'enum').map(({ attributes }) => [
      attributes.name,
      attributes.value,
    ]),
  );

  const types = new Map<string, RegistryType>();
  const standIns = { ...api.standIns };
  for (const element of grandchildren(root, 'types', 'type')) {
    const type = readType(element, constants);
    if (type) types.set(type.name, type);
    if (element.attributes.alias) standIns[element.attributes.name] = element.attributes.alias;
  }

  const addValue = (typeName: string, element: XmlElement, extensionNumber?: string): void => {
    const type = types.get(typeName);
    if (type?.category !== 'enum') return;
    const { name, alias } = element.attributes;
    if (!alias) type.values.set(name, enumValue(element, extensionNumber));
    // An alias with a vendor's suffix is a name from before the value joined the core.
    else if (!VENDOR.test(name)) {
      const value = type.values.get(alias) ?? type.values.get(alias.replace(VENDOR, ''));
      if (value !== undefined) type.values.set(name, value);
    }
  };
  for (const group of children(root, 'enums')) {
    for (const element of children(group, 'enum')) addValue(group.attributes.name, element);
  }

  const commands = new Map<string, Command>();
  const aliases = new Map<string, string>();
  for (const element of grandchildren(root, 'commands', 'command')) {
    const proto = children(element, 'proto').at(0);
    if (!proto) {
      aliases.set(element.attributes.name, element.attributes.alias);
      continue;
    }
    commands.set(childText(proto, 'name'), {
      name: childText(proto, 'name'),
      returns: childText(proto, 'type'),
      parameters: children(element, 'param').map((each) => readDeclaration(each, constants)),
      // Nearly every call of a session may give this one, and an event says the same.
      successCodes: list(element.attributes.successcodes).filter(
        (code) => code !== 'XR_SESSION_LOSS_PENDING',
      ),
    });
  }
  for (const [name, alias] of aliases) commands.set(name, { ...commands.get(alias)!, name });
  for (const owner of [...types.values(), ...commands.values()]) {
    const declarations =
      'members' in owner ? owner.members : 'parameters' in owner ? owner.parameters : [];
    for (const each of declarations) each.type = standIns[each.type] ?? each.type;
  }

  const wanted = { commands: new Set<Command>(), types: new Set<string>() };
  const loose = new Map<string, string>();
  const extensions = grandchildren(root, 'extensions', 'extension');
  for (const source of [...children(root, 'feature'), ...extensions]) {
    const { name, number, supported } = source.attributes;
    const isCore = source.name === 'feature';
    const isWanted = isCore ? Number(number) <= api.lastVersion : api.extensions.includes(name);
    for (const element of grandchildren(source, 'require', 'enum')) {
      const {
        extends: typeName,
        name: constant,
        value = constants.get(constant),
      } = element.attributes;
      // A driver may return any result, and each must have a name in an error message.
      const isResult = typeName === `${api.prefix}Result` && supported !== 'disabled';
      // An extension may use structs that another one numbered.
      const isTag = typeName === 'XrStructureType';
      if (isWanted || isResult || isTag) addValue(typeName, element, number);
      if (isWanted && !typeName && value) loose.set(constant, value);
    }
    if (!isWanted) continue;
    for (const type of grandchildren(source, 'require', 'type'))
      wanted.types.add(type.attributes.name);
    for (const element of grandchildren(source, 'require', 'command')) {
      const command = commands.get(element.attributes.name);
      if (!command) throw new Error(`the registry does not define ${element.attributes.name}`);
      if (!isCore) command.extension = name;
      if (api.only?.commands.includes(command.name) ?? true) wanted.commands.add(command);
    }
  }

  return {
    api,
    headerVersion: api.version.exec(xml)?.slice(1).join('.') ?? 'unknown',
    types,
    commands: [...wanted.commands],
    typeNames: [...(api.only?.structs ?? wanted.types)],
    constants: loose,
  };
}
