import { Command } from 'commander';
import { Exit, Failure } from '../core/errors.ts';
import { defaultView } from '../core/view.ts';
import { Renderer } from '../gpu/renderer.ts';
import {
  DRIVER,
  examine,
  GLFW_LIBRARY,
  installAdvice,
  LAYER,
  LOADER,
  lookFor,
  XR_RUNTIME,
} from '../gpu/requirements.ts';
import { withVulkan, type DeviceOptions } from '../headless/session.ts';
import { Display } from '../native/window.ts';
import { NoDeviceError, verdictText } from '../stages/04-physical-device.ts';
import { startDevice } from '../stages/start-device.ts';
import { examples, printLines, printTable, withoutReferral } from './output.ts';

/** What `check` found, or why it failed. */
async function attempt(
  check: () => Promise<string[]>,
): Promise<{ works: boolean; lines: string[] }> {
  try {
    return { works: true, lines: await check() };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const verdicts = error instanceof NoDeviceError ? error.verdicts.map(verdictText) : [];
    return { works: false, lines: verdicts.length ? verdicts : [withoutReferral(error.message)] };
  }
}

const checkDisplay = (): Promise<string[]> =>
  withVulkan({}, (scope) => Promise.resolve([new Display(scope).instanceExtensions.join(', ')]));

/** The real start-up, so that a device which passes here does draw. */
const checkDevices = (options: DeviceOptions): Promise<string[]> =>
  withVulkan(options, (scope, request) => {
    const { gpu, verdicts } = startDevice(scope, request);
    new Renderer(gpu, scope, { width: 1, height: 1 }).render(defaultView([])).wait();
    return Promise.resolve(verdicts.map(verdictText));
  });

export const command: Command = new Command('doctor')
  .description('say what is installed, what is missing, and how to install it')
  .option('--report', 'also draw and time the demos on each path, against the CPU reference')
  .addHelpText('after', examples('vitrail doctor', 'vitrail doctor --device llvmpipe'))
  .action(async ({ report }: { report?: boolean }) => {
    const findings = [LOADER, DRIVER, GLFW_LIBRARY, LAYER].map(
      (each) => [each, examine(each)] as const,
    );
    const display = await attempt(checkDisplay);
    const devices = await attempt(() => checkDevices(command.optsWithGlobals()));
    printTable([
      ['Node', process.versions.node],
      ...findings.map(
        ([{ title, neededFor }, { found, problem = `missing; needed for ${neededFor}` }]) =>
          [title, found ?? withoutReferral(problem)] as const,
      ),
      ['Display', display.works ? `works, through ${display.lines[0]}` : display.lines[0]],
      [
        XR_RUNTIME.title,
        lookFor(XR_RUNTIME) ?? `none is active; needed for ${XR_RUNTIME.neededFor}`,
      ],
      ...devices.lines.map((line, index) => [index ? '' : 'Devices', line] as const),
    ]);

    const advice = installAdvice(findings.flatMap(([each, { found }]) => (found ? [] : [each])));
    if (advice.length)
      printLines(['', 'To install what is missing:', ...advice.map((line) => `  ${line}`)]);
    if (!devices.works) process.exitCode = Exit.unavailable;
    else if (
      report &&
      !(await (
        await import('./report.ts')
      ).printReport(command.optsWithGlobals(), command.parent?.version()))
    )
      process.exitCode = Exit.different;
  });
