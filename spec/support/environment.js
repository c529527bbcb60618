// In jest's sandbox every use of a global goes through a slow interceptor, which makes numeric code
// ten times slower. A constant of the same name, declared in the sandbox, is found first.
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext('const { Math, Number, Array, Object } = globalThis;', this.context);
  }
}
