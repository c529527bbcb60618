type Numbers = Float32Array | Int32Array | Uint32Array;

/** What `assign` takes: a number for each scalar, and a list for each vector or mat4. */
type Members<Of> = {
  [Name in Exclude<keyof Of, keyof Block>]?: Of[Name] extends Numbers
    ? ArrayLike<number>
    : Extract<Of[Name], number | boolean>;
};

/**
 * The memory of a shader's uniform or push-constant block. The build writes a subclass for each,
 * under generated/, with a setter for each scalar and a view for each vector.
 */
export class Block {
  static readonly bytes: number = 0;

  readonly words: Uint32Array;
  protected readonly floats: Float32Array;
  protected readonly integers: Int32Array;

  constructor(memory: ArrayBufferLike = new ArrayBuffer(new.target.bytes), offset = 0) {
    const length = new.target.bytes / 4;
    this.words = new Uint32Array(memory, offset, length);
    this.floats = new Float32Array(memory, offset, length);
    this.integers = new Int32Array(memory, offset, length);
  }

  /** For set-up. A frame sets members one by one, which makes no garbage. */
  assign(members: Members<this>): this {
    const own = this as Record<string, unknown>;
    for (const [name, value] of Object.entries(members)) {
      if (typeof value === 'object') (own[name] as Numbers).set(value as ArrayLike<number>);
      else own[name] = value;
    }
    return this;
  }
}

export interface BlockType<Of extends Block> {
  readonly bytes: number;
  new (memory?: ArrayBufferLike, offset?: number): Of;
}
