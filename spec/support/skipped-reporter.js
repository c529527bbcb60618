// Ends a run on Windows or macOS by saying which tests it could not run, and why.
import { relative } from 'node:path';
import { needIn } from './needs.js';

export default class {
  onRunComplete(_, { testResults: files }) {
    const lines = files.flatMap(({ testFilePath, testResults }) => {
      const path = relative('.', testFilePath);
      const skipped = testResults.filter(
        ({ status, title }) => status === 'pending' && needIn(title),
      );
      const needs = new Set(skipped.map(({ title }) => needIn(title)));
      return skipped.length === testResults.length && needs.size === 1
        ? `${path}: every test [needs ${[...needs]}]`
        : skipped.map(({ fullName }) => `${path}: ${fullName}`);
    });
    if (lines.length) console.error(['', 'Not run on this system:', ...lines.sort()].join('\n  '));
  }
}
