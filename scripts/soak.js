// Opens 200 mixed files and resizes 500 times in one window, under validation, and prints its memory.
// The files are the arguments, or else the demos. It needs what `npm test` needs.
// With --no-layer, the memory is vitrail's and the driver's alone.
import { parseArgs } from 'node:util';
import { collectGarbage } from '../dist/core/garbage.js';
import { openWindow } from '../dist/viewer/open-window.js';
import { driveWindow, startDesktop, until } from '../spec/support/window.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'no-layer': { type: 'boolean' } },
});
const files = positionals.length
  ? positionals
  : ['demo:splats', 'demo:tiles', 'demo:triangle', 'demo:mesh'];
const validate = !values['no-layer'];
const [OPENS, RESIZES, REPORTS] = [200, 500, 5];

const desktop = await startDesktop();
try {
  await driveWindow(
    openWindow,
    desktop,
    {
      files: [files[0]],
      size: { width: 640, height: 400 },
      seconds: 0,
      validate,
      limitMs: 3_600_000,
    },
    async (driver) => {
      const { workspace } = driver;
      let resizes = 0;
      for (let opens = 1; opens <= OPENS; opens++) {
        const file = files[opens % files.length];
        workspace.open([file]);
        for (; resizes < (opens * RESIZES) / OPENS; resizes++) {
          const [width, height] = [500 + ((resizes * 97) % 300), 300 + ((resizes * 61) % 200)];
          await desktop.run('xdotool', 'windowsize', '--sync', driver.id, width, height);
        }
        await until(() => workspace.document.opened.path === file || workspace.notice?.isError);
        if (workspace.notice?.isError) throw new Error(workspace.notice.text);
        // An animated scene would never rest.
        workspace.document.timeline.isPlaying = false;
        await driver.settle();
        if (opens % (OPENS / REPORTS)) continue;
        workspace.open(['demo:triangle']);
        await driver.settle();
        collectGarbage();
        await driver.settle();
        const megabytes = Math.round(process.memoryUsage.rss() / 2 ** 20);
        console.log(
          `${opens} files, ${resizes} resizes: ${workspace.renderer.scope.labels().length} objects, ${megabytes} MB`,
        );
      }
    },
  );
  if (validate) console.log('The layer had no message.');
} finally {
  desktop.stop();
}
