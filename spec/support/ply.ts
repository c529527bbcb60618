const WRITERS = {
  float: [4, 'setFloat32'],
  double: [8, 'setFloat64'],
  uchar: [1, 'setUint8'],
  short: [2, 'setInt16'],
  ushort: [2, 'setUint16'],
  int: [4, 'setInt32'],
};

/** A PLY of one `vertex` element. Each row is an object, whose keys are the properties in order. */
export function ply(rows, { encoding = 'binary_little_endian', types = {}, comments = [] } = {}) {
  const columns = Object.keys(rows[0]).map((name) => [name, types[name] ?? 'float']);
  const header = [
    'ply',
    `format ${encoding} 1.0`,
    ...comments.map((comment) => `comment ${comment}`),
    `element vertex ${rows.length}`,
    ...columns.map(([name, type]) => `property ${type} ${name}`),
    'end_header\n',
  ].join('\n');
  const body = rows.flatMap((row) => {
    if (encoding === 'ascii')
      return Buffer.from(`${columns.map(([name]) => row[name]).join(' ')}\n`);
    return columns.map(([name, type]) => {
      const view = new DataView(new ArrayBuffer(WRITERS[type][0]));
      view[WRITERS[type][1]](0, row[name], encoding === 'binary_little_endian');
      return Buffer.from(view.buffer);
    });
  });
  return Buffer.concat([Buffer.from(header), ...body]);
}

/** A row as a trainer writes it: a grey, half-opaque ball at the origin unless changed. */
export const splatRow = (changes = {}) => ({
  ...{ x: 0, y: 0, z: 0, f_dc_0: 0, f_dc_1: 0, f_dc_2: 0, opacity: 0 },
  ...{ scale_0: -2, scale_1: -2, scale_2: -2, rot_0: 1, rot_1: 0, rot_2: 0, rot_3: 0 },
  ...changes,
});

export const without = (row, names) =>
  Object.fromEntries(Object.entries(row).filter(([name]) => !names.test(name)));
