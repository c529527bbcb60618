import { rmSync } from 'node:fs';

export default function tearDown() {
  globalThis.display?.stop();
  rmSync(process.env.VITRAIL_TEST_FOLDER, { recursive: true, force: true });
}
