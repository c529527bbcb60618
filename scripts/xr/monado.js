// Unpacks Debian's Monado, OpenXR loader and validation layer in the user's cache. The system's own
// packages are left as they are: apt runs on a state of its own, and only downloads.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

const PACKAGES = [
  'monado-service',
  'libopenxr1-monado',
  'libopenxr-loader1',
  'libopenxr-dev',
  'openxr-layer-corevalidation',
  'patchelf',
];
/** The tests draw with the system's Vulkan, as all others do, and these are large. */
const UNWANTED =
  /^(libvulkan1|mesa-|libgl1-mesa|libglx-mesa|libllvm|libz3|proj-data|iso-codes|gnupg)/;
/** The first Debian with Monado. */
const FIRST_RELEASE = { number: 13, name: 'trixie' };
const KEYS = '/usr/share/keyrings/debian-archive-keyring.gpg';

const run = (command, args, cwd) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** The mirror that this machine takes its own release from, and the release to take Monado from. */
function source() {
  const release = fs.readFileSync('/etc/os-release', 'utf8');
  const field = (name) => new RegExp(`^${name}="?([^"\n]*)`, 'm').exec(release)?.[1];
  if (field('ID') !== 'debian')
    throw new Error('these tests take Monado from Debian, so need that');
  const format = ['--no-release-info', '--format', '$(RELEASE) $(REPO_URI)'];
  const targets = run('apt-get', ['indextargets', ...format]).split('\n');
  const own = [field('VERSION_CODENAME'), 'stable', 'testing', 'unstable', 'sid'];
  const found = targets.map((line) => line.split(' ')).find(([suite]) => own.includes(suite));
  if (!found) throw new Error("apt's sources name no mirror of this release");
  const [suite, mirror] = found;
  return { mirror, suite: field('VERSION_ID') < FIRST_RELEASE.number ? FIRST_RELEASE.name : suite };
}

function download(folder) {
  const { mirror, suite } = source();
  for (const each of ['lists/partial', 'archives/partial', 'none'])
    fs.mkdirSync(join(folder, each), { recursive: true });
  const files = {
    status: '',
    'sources.list': `deb [signed-by=${KEYS}] ${mirror} ${suite} main\n`,
    // The rest of the machine's settings stay, such as its proxy. Its hooks are for its own state.
    'apt.conf': `Dir::State "${folder}"; Dir::State::status "${folder}/status"; Dir::Cache "${folder}";
      Dir::Etc::sourcelist "${folder}/sources.list"; Dir::Etc::sourceparts "${folder}/none";
      Acquire::Languages "none"; APT::Install-Recommends "false";
      ${['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'].map((each) => `\n#clear APT::Update::${each};`).join('')}\n`,
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(folder, name), text);
  const apt = (...args) => run('apt-get', ['-c', 'apt.conf', ...args], folder);
  apt('update', '--error-on=any');
  const needed = apt('install', '--simulate', ...PACKAGES).match(/(?<=^Inst )\S+/gm);
  apt('download', ...needed.filter((name) => !UNWANTED.test(name)));
  return fs
    .readdirSync(folder)
    .flatMap((name) => (name.endsWith('.deb') ? join(folder, name) : []));
}

const inside = (folder, pattern) =>
  join(
    folder,
    fs.readdirSync(folder).find((name) => pattern.test(name)),
  );

/** These packages may need a newer C library than the system's, so programs start through theirs. */
function placesIn(folder) {
  const root = join(folder, 'root');
  const libraries = inside(join(root, 'usr/lib'), /-linux-gnu/);
  const linker = inside(libraries, /^ld-linux.*\.so/);
  const path = ['', '..', 'blas', 'lapack', 'pulseaudio']
    .map((each) => join(libraries, each))
    .join(':');
  const program = (name) => [linker, '--library-path', path, join(root, 'usr/bin', name)];
  return { root, libraries, linker, program };
}

function unpack(folder) {
  const downloads = join(folder, 'apt');
  for (const file of download(downloads)) run('dpkg', ['-x', file, join(folder, 'root')]);
  fs.rmSync(downloads, { recursive: true });
  const { root, libraries, linker, program } = placesIn(folder);

  // Through the linker, process.execPath would not be Node. So a copy of Node is bound to it.
  const node = join(folder, 'node');
  fs.copyFileSync(process.execPath, node);
  const [command, ...args] = program('patchelf');
  run(command, [
    ...args,
    '--set-interpreter',
    linker,
    '--force-rpath',
    '--set-rpath',
    libraries,
    node,
  ]);

  // Their manifests name the libraries where the system would have them.
  const manifests = join(root, 'usr/share/openxr/1');
  const layer = inside(join(manifests, 'api_layers/explicit.d'), /core_validation/);
  fs.mkdirSync(join(folder, 'layers'));
  for (const [from, to, key] of [
    [join(manifests, 'openxr_monado.json'), 'runtime.json', 'runtime'],
    [layer, 'layers/validation.json', 'api_layer'],
  ]) {
    const manifest = JSON.parse(fs.readFileSync(from, 'utf8'));
    const path = manifest[key].library_path;
    manifest[key].library_path = join(isAbsolute(path) ? root : libraries, path);
    fs.writeFileSync(join(folder, to), JSON.stringify(manifest));
  }
}

/** Returns the Node to run the tests with, and what to add to its environment. */
export function setUpMonado() {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const folder = join(cache, 'vitrail', 'monado');
  // It is made again for another Node, another system or another recipe.
  const recipe = createHash('sha256').update(process.version);
  for (const path of [new URL(import.meta.url), '/etc/os-release'])
    recipe.update(fs.readFileSync(path));
  const stamp = join(folder, recipe.digest('hex'));
  if (!fs.existsSync(stamp)) {
    console.error(`Unpacking Monado in ${folder}`);
    fs.rmSync(folder, { recursive: true, force: true });
    unpack(folder);
    fs.writeFileSync(stamp, '');
  }
  const { root, program } = placesIn(folder);
  return {
    node: join(folder, 'node'),
    env: {
      XR_RUNTIME_JSON: join(folder, 'runtime.json'),
      XR_API_LAYER_PATH: join(folder, 'layers'),
      VITRAIL_TEST_MONADO: JSON.stringify(program('monado-service')),
      VITRAIL_TEST_OPENXR_HEADERS: join(root, 'usr/include'),
    },
  };
}
