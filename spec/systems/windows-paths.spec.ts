import { win32 } from 'node:path';
import { jest } from '@jest/globals';

jest.unstable_mockModule('node:path', () => win32);
jest.unstable_mockModule('node:fs/promises', () => ({ realpath: (path) => Promise.resolve(path) }));
const { pathFrom, storedPath } = await import('../../app/formats/project/paths.ts');

test.each([
  ['C:\\work\\p.vitrail', 'C:\\work\\my scans\\a.ply', 'my scans/a.ply'],
  ['C:\\work\\p.vitrail', 'C:\\scans\\a.ply', '../scans/a.ply'],
  ['C:\\p.vitrail', 'C:\\a.ply', 'a.ply'],
  ['c:/Work/p.vitrail', 'C:\\work\\a.ply', 'a.ply'],
  ['C:\\work\\p.vitrail', 'D:\\work\\a.ply', 'D:/work/a.ply'],
  ['C:\\work\\p.vitrail', '\\\\nas\\scans\\a.ply', '//nas/scans/a.ply'],
  ['\\\\nas\\scans\\work\\p.vitrail', '\\\\nas\\scans\\a.ply', '../a.ply'],
])(
  'on Windows, the project %s names %s as %s, and finds it again',
  async (project, scan, stored) => {
    expect(await storedPath(project, scan)).toBe(stored);
    expect((await pathFrom(project, stored)).toLowerCase()).toBe(scan.toLowerCase());
  },
);
