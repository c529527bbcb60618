// What `doctor --report` adds: whether this device draws rightly, and how fast.
import { arch, availableParallelism, release, type } from 'node:os';
import { sizeText } from '../core/geometry.ts';
import { REPORT_SIZE, tryDevice, type Finding } from '../headless/device-report.ts';
import { withVulkan, type DeviceOptions } from '../headless/session.ts';
import { apiVersionText } from '../native/vulkan.ts';
import { startDevice } from '../stages/start-device.ts';
import { printLines, printTable, withProgress } from './output.ts';

function wordsFor({ isRight, decibels = [], frameMs, failure }: Finding): string {
  if (failure) return `FAILED  ${failure}`;
  const eyes = decibels.map((each) => (each === Infinity ? 'exact' : `${each.toFixed(1)} dB`));
  return `${isRight ? 'right ' : 'WRONG '}  ${eyes.join(', ')}; ${frameMs?.toFixed(1)} ms`;
}

/** It names no user, host or path, so it is safe to post. Returns whether all is right. */
export async function printReport(options: DeviceOptions, version?: string): Promise<boolean> {
  const { name, driver, apiVersion, limits } = await withVulkan(options, (scope, request) =>
    Promise.resolve(startDevice(scope, request).gpu.facts),
  );
  const findings = await withProgress((job) => tryDevice(options, job));
  printLines(['', 'For a bug report:', '', '```text']);
  printTable([
    ['vitrail', `${version} on Node ${process.versions.node}`],
    ['System', `${type()} ${release()}, ${arch()}, ${availableParallelism()} cores`],
    ['Device', `${name}, subgroups of ${limits.subgroupSize}`],
    ['Driver', `${driver}, Vulkan ${apiVersionText(apiVersion)}`],
    ['Trials', `two eyes of ${sizeText(REPORT_SIZE)}: each against the reference; a frame's time`],
    ...findings.map((finding) => [finding.name, wordsFor(finding)] as const),
  ]);
  printLines(['```']);
  return findings.every(({ isRight }) => isRight);
}
