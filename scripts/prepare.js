// npm runs this before it packs, links or installs from git, all of which need dist/.
import { existsSync } from 'node:fs';

// An exported program links to an installed package, which is built already and has no sources.
const isCheckout = existsSync(new URL('../app', import.meta.url));

// It also runs after `npm ci`, where the build is left to `npm run build`, `start` or `test`.
if (isCheckout && process.env.npm_command !== 'ci') {
  const { inProject } = await import('./project.js');
  const { handOver, installAndBuild } = await import('./set-up.js');
  installAndBuild();
  // Only a package needs these, and they would slow every build.
  const declarations = ['-p', inProject('scripts/tsconfig.declarations.json')];
  handOver([inProject('node_modules/typescript/bin/tsc'), ...declarations], inProject(''));
}
