// Installs what is missing, on the systems where vitrail knows how: apt, Homebrew and Windows' GLFW.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { UnavailableError, type LibraryError } from '../core/errors.ts';
import {
  GLFW_LIBRARY,
  installAdvice,
  systemInstaller,
  type Requirement,
} from '../gpu/requirements.ts';
import { GLFW_RELEASE, savedGlfwRelease } from '../native/glfw-release.ts';
import { fetchGlfw } from './fetch-glfw.ts';
import { tell, withoutReferral } from './output.ts';

export interface Installation {
  /** Follows the word "install". */
  readonly what: string;
  /** Set if the user has already done their part, so that there is nothing to ask. */
  readonly isPrepared?: boolean;
  run(): void | Promise<void>;
}

/** Its output goes to standard error, which keeps standard output for vitrail's results. */
const succeeds = (...[command, ...args]: string[]): boolean =>
  spawnSync(command, args, { stdio: ['inherit', 2, 2] }).status === 0;

const MANAGERS = {
  apt(packages: string[]): boolean {
    const sudo = process.getuid?.() === 0 ? [] : ['sudo'];
    const apt = [...sudo, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
    // One broken source fails the update, and need not stop the install.
    succeeds(...apt, 'update');
    return succeeds(...apt, 'install', '-y', '--no-install-recommends', ...packages);
  },
  brew: (packages: string[]): boolean => succeeds('brew', 'install', ...packages),
};

/** Undefined if the user has to install these. */
export function installationOf(missing: readonly Requirement[]): Installation | undefined {
  const installer = systemInstaller();
  if (installer === 'apt' || installer === 'brew') {
    const packages = missing.flatMap((each) => each.packages[installer] ?? []);
    const run = (): void => {
      if (MANAGERS[installer](packages)) return;
      const first = installer === 'brew' ? 'with Homebrew (https://brew.sh), ' : '';
      const advice = installAdvice(missing)[0];
      throw new UnavailableError(`the install failed; ${first}run: ${advice}`);
    };
    return packages.length
      ? { what: `${packages.join(' ')} through ${installer}`, run }
      : undefined;
  }
  const fitsRelease = installer === 'winget' && process.arch === GLFW_RELEASE.architecture;
  if (!fitsRelease || !missing.includes(GLFW_LIBRARY)) return undefined;
  const isPrepared = existsSync(savedGlfwRelease());
  const what = `GLFW from ${isPrepared ? savedGlfwRelease() : GLFW_RELEASE.url}`;
  return { what, isPrepared, run: fetchGlfw };
}

export async function install(installation: Installation): Promise<void> {
  tell(`installing ${installation.what}`);
  await installation.run();
}

async function agreesTo(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const prompt = `${question} [y/N] `;
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt });
  terminal.prompt();
  // The end of input, and Ctrl-C, give no line.
  const answer = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  return !answer.done && /^y(es)?$/i.test(answer.value.trim());
}

const isAllowed = async ({ what, isPrepared }: Installation): Promise<boolean> =>
  isPrepared ||
  process.env.VITRAIL_INSTALL === '1' ||
  (await agreesTo(`A window needs GLFW. Install ${what}?`));

/** For a command that has no GLFW to open its window with. Installs it, or fails with how to. */
export async function offerGlfw(lack: LibraryError): Promise<void> {
  const installation = installationOf([GLFW_LIBRARY]);
  if (installation && (await isAllowed(installation))) return install(installation);
  const advice = installAdvice([GLFW_LIBRARY])[0].replace(/^GLFW: /, '');
  throw new UnavailableError(`${withoutReferral(lack.message)}; to get it: ${advice}`);
}
