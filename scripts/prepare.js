// npm runs this before it packs, links or installs from git, all of which need dist/.
import { inProject } from './project.js';
import { handOver, installAndBuild } from './set-up.js';

// It also runs after `npm ci`, where the build is left to `npm run build`, `start` or `test`.
if (process.env.npm_command !== 'ci') {
  installAndBuild();
  // Only a package needs these, and they would slow every build.
  const declarations = ['-p', inProject('scripts/tsconfig.declarations.json')];
  handOver([inProject('node_modules/typescript/bin/tsc'), ...declarations], inProject(''));
}
