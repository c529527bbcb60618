export const makeXrVersion = (major: number, minor: number, patch = 0): bigint =>
  (BigInt(major) << 48n) | (BigInt(minor) << 32n) | BigInt(patch);

export const xrVersionText = (version: bigint): string =>
  [version >> 48n, (version >> 32n) & 0xffffn, version & 0xffffffffn].join('.');
