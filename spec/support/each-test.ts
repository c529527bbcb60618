// Every test's Vulkan calls are audited, and every property test is seeded.
import fc from 'fast-check';
import { audit } from './audit.ts';

fc.configureGlobal({ seed: Number(process.env.VITRAIL_SEED ?? 2026), numRuns: 50 });

afterEach(() => {
  expect(audit.takeFindings()).toEqual([]);
});
