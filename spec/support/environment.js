// In jest's sandbox every use of a global goes through a slow interceptor, which makes numeric code
// ten times slower. A constant of the same name, declared in the sandbox, is found first.
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import { isLinux, skipWhatNeedsLinux } from './needs.js';

export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext('const { Math, Number, Array, Object } = globalThis;', this.context);
  }

  handleTestEvent({ name }, { rootDescribeBlock }) {
    if (name === 'run_start' && !isLinux)
      skipWhatNeedsLinux(rootDescribeBlock, this.global.fileNeeds);
  }
}
