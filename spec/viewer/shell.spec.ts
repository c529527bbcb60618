import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { commandLine, usersShell } from '../../app/viewer/shell.ts';

const words = fc.sample(
  fc.string({ unit: fc.constantFrom(...'a1, \'"$`\\\n;&|*?~#!%^@(){}<>=é“’-') }),
  300,
);

test('a POSIX shell reads any word back as it was [needs Linux]', () => {
  const script = `printf '%s\\0' ${commandLine(words, 'posix')}`;
  for (const shell of ['bash', 'sh']) {
    const output = execFileSync(shell, ['-c', script], { encoding: 'utf8' });
    expect(output.split('\0').slice(0, -1)).toEqual(words);
  }
});

test.each([
  ['--eye', '--eye', '--eye', '--eye'],
  ['800x600', '800x600', '800x600', '800x600'],
  ['C:\\scans\\a.ply', 'C:\\scans\\a.ply', 'C:\\scans\\a.ply', 'C:\\scans\\a.ply'],
  ['-1,0.5,2', '"-1,0.5,2"', '"-1,0.5,2"', '"-1,0.5,2"'],
  ['#202020', '"#202020"', '"#202020"', '"#202020"'],
  ["Ann's R&D.ply", `"Ann's R&D.ply"`, `"Ann's R&D.ply"`, `"Ann's R&D.ply"`],
  ['%PATH%', '%"PATH"%', '"%PATH%"', '"%PATH%"'],
  ['50% of %OS%', '"50"%" of "%"OS"%', '"50% of %OS%"', '"50% of %OS%"'],
  ["$(calc)'’", `"$(calc)'’"`, "'$(calc)''’’'", "'$(calc)''’’'"],
  ['my frames\\', '"my frames\\\\"', `'"my frames\\\\"'`, '"my frames\\"'],
  ['a" & calc', '"a"" & calc"', `'"a"" & calc"'`, `'a" & calc'`],
  ['a\ncalc', '"a calc"', '"a\ncalc"', '"a\ncalc"'],
  ['', '""', `'""'`, '""'],
])('%j for cmd.exe, Windows PowerShell and PowerShell 7', (word, ...expected) =>
  expect(['cmd', 'powershell', 'pwsh'].map((shell) => commandLine([word], shell))).toEqual(
    expected,
  ),
);

test('cmd.exe sees nothing outside quotes that it would act on', () => {
  for (const word of words) {
    const line = commandLine([word], 'cmd');
    expect(line.replace(/"[^"%\n]*"|%(?=["%]|$)/g, '')).toMatch(/^[\w\\-]*$/);
  }
});

const SYSTEM =
  'C:\\Program Files\\WindowsPowerShell\\Modules;C:\\WINDOWS\\system32\\WindowsPowerShell\\v1.0\\Modules';

test.each([
  ['posix', 'darwin', {}],
  ['cmd', 'win32', { PSModulePath: SYSTEM }],
  ['powershell', 'win32', { PSModulePath: `D:\\Dokumente\\WindowsPowerShell\\Modules;${SYSTEM}` }],
  ['pwsh', 'win32', { PSModulePath: `D:\\Dokumente\\PowerShell\\Modules;${SYSTEM}` }],
  ['posix', 'win32', { PSModulePath: SYSTEM, MSYSTEM: 'MINGW64' }],
  ['pwsh', 'linux', { VITRAIL_SHELL: 'pwsh' }],
  ['posix', 'linux', { VITRAIL_SHELL: 'toString' }],
])('the shell is %s on %s with %j', (shell, platform, env) =>
  expect(usersShell(platform, env)).toBe(shell),
);
