import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest } from '../../app/native/openxr/active-runtime.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { expectFailure, vitrail } from '../support/vitrail.ts';

const manifestOf = (library_path) => JSON.stringify({ runtime: { library_path } });

test("a manifest's library is beside the real manifest, unless its name is bare [needs Linux]", () => {
  const folder = realpathSync(folderWith({ 'vr/a.json': `\uFEFF${manifestOf('./bin/a.so')}\r\n` }));
  mkdirSync(join(folder, 'openxr'));
  symlinkSync(join(folder, 'vr/a.json'), join(folder, 'openxr/active.json'));
  expect(readManifest(join(folder, 'openxr/active.json')).library).toBe(
    join(folder, 'vr/bin/a.so'),
  );
  expect(readManifest(fileWith('a.json', manifestOf('a.so'))).library).toBe('a.so');
});

test.each(['', '{"runtime": ', 'null', '{"runtime": {"library_path": 3}}'])(
  'the manifest %j is refused by name',
  (text) =>
    expect(() => readManifest(fileWith('a.json', text))).toThrow(/a\.json\) cannot be used: /),
);

test('with no runtime, xr says so in one line, before it asks for a display or a file [needs Linux]', () => {
  const broken = folderWith({ 'openxr/1/active_runtime.json': manifestOf('/nowhere/a.so') });
  const env = { XR_RUNTIME_JSON: '', XDG_CONFIG_HOME: broken };
  expectFailure(vitrail(['xr', 'absent.ply'], { env }), 3, /OpenXR runtime/);
  const absent = { XR_RUNTIME_JSON: join(broken, 'absent.json') };
  expectFailure(vitrail(['xr', 'absent.ply', '--json'], { env: absent }), 3, /OpenXR runtime/);
});
