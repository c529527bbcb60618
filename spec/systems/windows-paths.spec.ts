import { win32 } from 'node:path';
import { jest } from '@jest/globals';

jest.unstable_mockModule('node:path', () => win32);
jest.unstable_mockModule('node:fs/promises', () => ({ realpath: (path) => Promise.resolve(path) }));
const { pathFrom, storedPath } = await import('../../app/formats/project/paths.ts');

test.each([
  ['C:\\jobs\\p.vitrail', 'C:\\jobs\\my scans\\a.ply', 'my scans/a.ply'],
  ['C:\\jobs\\p.vitrail', 'C:\\scans\\a.ply', '../scans/a.ply'],
  ['C:\\p.vitrail', 'C:\\a.ply', 'a.ply'],
  ['c:/Jobs/p.vitrail', 'C:\\jobs\\a.ply', 'a.ply'],
  ['C:\\jobs\\p.vitrail', 'D:\\jobs\\a.ply', 'D:/jobs/a.ply'],
  ['C:\\jobs\\p.vitrail', '\\\\nas\\scans\\a.ply', '//nas/scans/a.ply'],
  ['\\\\nas\\scans\\jobs\\p.vitrail', '\\\\nas\\scans\\a.ply', '../a.ply'],
])(
  'on Windows, the project %s names %s as %s, and finds it again',
  async (project, scan, stored) => {
    expect(await storedPath(project, scan)).toBe(stored);
    expect((await pathFrom(project, stored)).toLowerCase()).toBe(scan.toLowerCase());
  },
);
