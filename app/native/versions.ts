export const makeApiVersion = (major: number, minor: number, patch = 0): number =>
  (major << 22) | (minor << 12) | patch;

export const apiVersionText = (version: number): string =>
  `${(version >>> 22) & 0x7f}.${(version >>> 12) & 0x3ff}.${version & 0xfff}`;

export const API_VERSION_1_3 = makeApiVersion(1, 3);
