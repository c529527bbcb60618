// Some tests cannot run on Windows or macOS. Their titles end in [needs X11] or [needs Linux], or
// `everyTestNeeds` marks a whole file. On Linux all of them run.

/** The variable lets a test on Linux see what another system would do. */
export const isLinux = (process.env.VITRAIL_TEST_SYSTEM ?? process.platform) === 'linux';

/** What a test's full title says that it needs. */
export const needIn = (title) => /\[needs (X11|Linux)\]/.exec(title)?.[1];

/** Takes a block of jest-circus, and the need of what holds it. */
export function skipWhatNeedsLinux(block, need) {
  for (const child of block.children) {
    const own = needIn(child.name);
    if (child.children) skipWhatNeedsLinux(child, own ?? need);
    else if (own ?? need) {
      child.mode = 'skip';
      if (!own) child.name += ` [needs ${need}]`;
    }
  }
}

/** For the whole of the spec that calls this, or imports what does. */
export function everyTestNeeds(need) {
  globalThis.fileNeeds = need;
}
