// Reads what a shader asks of the host out of its SPIR-V: bindings, constants and block layouts.

const OP = {
  name: 5,
  memberName: 6,
  entryPoint: 15,
  executionMode: 16,
  int: 21,
  float: 22,
  vector: 23,
  matrix: 24,
  image: 25,
  sampledImage: 27,
  array: 28,
  runtimeArray: 29,
  struct: 30,
  pointer: 32,
  constant: 43,
  variable: 59,
  decorate: 71,
  memberDecorate: 72,
};
const DECORATION = {
  specId: 1,
  arrayStride: 6,
  matrixStride: 7,
  location: 30,
  binding: 33,
  offset: 35,
};
const STORAGE = { input: 1, uniform: 2, pushConstant: 9, storageBuffer: 12 };
const [HEADER_WORDS, VERTEX_MODEL, LOCAL_SIZE_MODE, BUFFER_DIMENSION] = [5, 0, 17, 5];

function* instructionsOf(words) {
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16)
    yield { op: words[at] & 0xffff, operands: words.slice(at + 1, at + (words[at] >>> 16)) };
}

const textOf = (words) => Buffer.from(words.buffer).toString().split('\0')[0];

/** A member of a struct goes by "struct.index". */
class Module {
  names = new Map();
  decorations = new Map();
  definitions = new Map();
  variables = [];

  constructor(words) {
    for (const { op, operands } of instructionsOf(words)) {
      const [first, second, third, fourth] = operands;
      if (op === OP.name) this.names.set(`${first}`, textOf(operands.slice(1)));
      if (op === OP.memberName) this.names.set(`${first}.${second}`, textOf(operands.slice(2)));
      if (op === OP.decorate) this.decorations.set(`${first} ${second}`, third);
      if (op === OP.memberDecorate) this.decorations.set(`${first}.${second} ${third}`, fourth);
      if (op === OP.entryPoint) this.isVertexShader = first === VERTEX_MODEL;
      if (op === OP.executionMode && second === LOCAL_SIZE_MODE)
        this.workgroup = [...operands.slice(2)];
      if (op >= OP.int && op <= OP.pointer) this.definitions.set(first, [op, ...operands.slice(1)]);
      if (op === OP.constant) this.definitions.set(second, [op, third]);
      if (op === OP.variable) this.variables.push({ id: second, pointer: first, storage: third });
    }
  }

  nameOf = (id) => this.names.get(`${id}`) ?? '';
  decoration = (id, name) => this.decorations.get(`${id} ${DECORATION[name]}`);

  /** Matrices and arrays are both lists. An array with no length has no `bytes` either. */
  typeOf(id, member) {
    const [op, ...operands] = this.definitions.get(id);
    const [inner, size] = operands;
    if (op === OP.float) return { scalar: 'float', length: 1, bytes: 4 };
    if (op === OP.int) return { scalar: size ? 'int' : 'uint', length: 1, bytes: 4 };
    if (op === OP.vector) return { ...this.typeOf(inner), length: size, bytes: 4 * size };
    if (op === OP.struct) {
      const members = operands.map((type, index) => ({
        name: this.nameOf(`${id}.${index}`),
        offset: this.decoration(`${id}.${index}`, 'offset'),
        type: this.typeOf(type, `${id}.${index}`),
      }));
      const bytes = Math.max(...members.map(({ offset, type }) => offset + type.bytes));
      return { name: this.nameOf(id), members, bytes };
    }
    const isMatrix = op === OP.matrix;
    const count = isMatrix ? size : this.definitions.get(size)?.[1];
    const stride = isMatrix
      ? this.decoration(member, 'matrixStride')
      : this.decoration(id, 'arrayStride');
    return { element: this.typeOf(inner, member), isMatrix, count, stride, bytes: count * stride };
  }

  descriptorOf(storage, type) {
    if (storage === STORAGE.uniform) return 'uniforms';
    if (storage === STORAGE.storageBuffer) return 'storageBuffer';
    const [op, , dimension] = this.definitions.get(type);
    if (op === OP.sampledImage) return 'texture';
    return dimension === BUFFER_DIMENSION ? 'array' : 'storageImage';
  }
}

const uncapitalised = (word) => word[0].toLowerCase() + word.slice(1);

export function reflect(words) {
  const module = new Module(words);
  const shader = { bindings: {}, constants: {}, inputs: {}, blocks: [] };
  const layout = { uniforms: {} };
  for (const { id, pointer, storage } of module.variables) {
    const type = module.definitions.get(pointer)[2];
    const [binding, location] = ['binding', 'location'].map((each) => module.decoration(id, each));
    const name = module.nameOf(id) || module.nameOf(type);
    if (binding !== undefined)
      shader.bindings[uncapitalised(name)] = { binding, type: module.descriptorOf(storage, type) };
    if (module.isVertexShader && storage === STORAGE.input && location !== undefined)
      shader.inputs[name] = location;
    if (![STORAGE.uniform, STORAGE.pushConstant, STORAGE.storageBuffer].includes(storage)) continue;
    const block = module.typeOf(type);
    if (block.bytes) shader.blocks.push(block);
    if (storage === STORAGE.uniform) layout.uniforms[binding] = block;
    if (storage === STORAGE.pushConstant) layout.pushConstants = block;
  }
  for (const [key, constantId] of module.decorations) {
    const [id, decoration] = key.split(' ');
    // Only local_size_x_id gives a constant with no name.
    if (Number(decoration) === DECORATION.specId)
      shader.constants[module.nameOf(id) || 'WORKGROUP_SIZE'] = constantId;
  }
  const pushConstantBytes = layout.pushConstants?.bytes ?? 0;
  return { ...shader, pushConstantBytes, workgroup: module.workgroup, layout };
}
