// Quotes a word so that the user's shell hands it to vitrail unchanged.

const quotedWith = (plain: RegExp, quote: (word: string) => string) => (word: string) =>
  plain.test(word) ? word : quote(word);

/** Fish reads a backslash before a quote or a backslash, so those too go outside the quotes. */
const forPosix = (word: string): string => `'${word.replace(/'|\\(?=[\\']|$)/g, "'\\$&'")}'`;

/** A flag, a name or a size. PowerShell would make a list of 1,2,3 and a number of 1kb. */
const PLAIN_ON_WINDOWS = /^(--?[a-z][a-z-]*|[a-z][\w.:\\/-]*|[1-9]\d{0,8}(x\d+)?)$/i;

/** A Windows program splits its own command line, where a backslash matters only before a quote. */
const forProgram = (word: string): string =>
  `"${word.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', '""')}"`;

/**
 * cmd.exe expands %NAME% even between quotes, but leaves %"NAME"% alone, since no name starts with
 * a quote. Nothing carries a line break, and what followed one would run as a command.
 */
const forCmd = (word: string): string =>
  word
    .replace(/\p{Cc}/gu, ' ')
    .replace(/%|[^%]+|^$/g, (part) => (part === '%' ? part : forProgram(part)));

/** Double quotes where they are enough, as cmd.exe reads those too. Curly quotes are quotes here. */
const forPowerShell = (word: string): string =>
  /[$`"“”„]/.test(word) ? `'${word.replace(/['‘’‚‛]/g, '$&$&')}'` : `"${word}"`;

/** The PowerShell that comes with Windows escapes nothing when it starts a program. */
const forWindowsPowerShell = (word: string): string =>
  forPowerShell(/"|\\$|^$/.test(word) ? forProgram(word) : word);

const SHELLS = {
  posix: quotedWith(/^[\w@%+:,./-]+$/, forPosix),
  cmd: quotedWith(PLAIN_ON_WINDOWS, forCmd),
  powershell: quotedWith(PLAIN_ON_WINDOWS, forWindowsPowerShell),
  pwsh: quotedWith(PLAIN_ON_WINDOWS, forPowerShell),
};

export type Shell = keyof typeof SHELLS;

/** npm starts vitrail through cmd.exe whatever the shell is, so this goes by what is inherited. */
export function usersShell(platform = process.platform, env = process.env): Shell {
  const { VITRAIL_SHELL = '', MSYSTEM, PSModulePath = '' } = env;
  if (Object.hasOwn(SHELLS, VITRAIL_SHELL)) return VITRAIL_SHELL as Shell;
  if (platform !== 'win32' || MSYSTEM) return 'posix';
  // Each PowerShell adds its folder in the user's documents to the system's own.
  const added = PSModulePath.split(';').filter((each) => !/Program Files|system32/i.test(each));
  if (added.some((each) => /\\PowerShell\\Modules$/i.test(each))) return 'pwsh';
  return added.some((each) => /\\WindowsPowerShell\\Modules$/i.test(each)) ? 'powershell' : 'cmd';
}

export const commandLine = (words: readonly string[], shell = usersShell()): string =>
  words.map(SHELLS[shell]).join(' ');
