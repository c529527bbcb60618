// Stops an old Node with one line. The npm scripts run this before there is a build, so it is
// JavaScript, and it uses nothing that Node 12 lacks.
import { readFileSync } from 'fs';

const { engines } = JSON.parse(
  readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
);
const least = engines.node.replace('>=', '');
const { node } = process.versions;

function rankOf(version) {
  const [major, minor] = version.split('.').map(Number);
  return 1000 * major + minor;
}

if (rankOf(node) < rankOf(least)) {
  console.error(
    `vitrail: Node ${least} or later is needed, and this is ${node}; get it from https://nodejs.org`,
  );
  process.exit(3);
}
