import { openScene } from '../../../app/formats/open.ts';
import { fileWith } from '../../support/files.ts';

const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const TYPES = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };

const padded = (bytes, filler) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** Writes glTF by hand, so that tests can also write what no library would. */
export class Fixture {
  json = {
    asset: { version: '2.0' },
    bufferViews: [],
    accessors: [],
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
  };
  binary = Buffer.alloc(0);

  view(array, more = {}) {
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    const view = { buffer: 0, byteOffset: this.binary.length, byteLength: bytes.length, ...more };
    this.binary = padded(Buffer.concat([this.binary, bytes]), 0);
    return this.json.bufferViews.push(view) - 1;
  }

  /** A plain array is stored as floats. */
  accessor(values, width, more = {}) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const accessor = {
      bufferView: this.view(array),
      componentType: COMPONENT_TYPES[array.constructor.name],
      count: array.length / width,
      type: TYPES[width],
      ...more,
    };
    return this.json.accessors.push(accessor) - 1;
  }

  /** Makes the file's one mesh, and returns its primitive. */
  mesh(positions = [0, 0, 0, 1, 0, 0, 0, 1, 0]) {
    const primitive = { attributes: { POSITION: this.accessor(positions, 3) } };
    this.json.meshes = [{ primitives: [primitive] }];
    return primitive;
  }

  text(uri = `data:application/octet-stream;base64,${this.binary.toString('base64')}`) {
    return JSON.stringify(
      { ...this.json, buffers: [{ uri, byteLength: this.binary.length }] },
      null,
      1,
    );
  }

  glb() {
    const text = JSON.stringify({ ...this.json, buffers: [{ byteLength: this.binary.length }] });
    const json = padded(Buffer.from(text), ' ');
    return Buffer.concat([
      Buffer.from('glTF'),
      words(2, 28 + json.length + this.binary.length, json.length),
      Buffer.from('JSON'),
      json,
      words(this.binary.length),
      Buffer.from('BIN\0'),
      this.binary,
    ]);
  }

  open() {
    return openScene(fileWith('model.glb', this.glb()));
  }
}
