import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { noImportCircles } from './no-import-circles.js';
import { inProject } from './project.js';

const BELOW_WINDOWS = [
  'core',
  'scene',
  'demos',
  'formats',
  'reference',
  'native',
  'gpu',
  'stages',
  'render',
  'project',
  'ui',
];

/** Data flows one way. Each folder of app/ may import only these; docs/architecture.md says why. */
const MAY_IMPORT = {
  core: [],
  scene: ['core'],
  demos: ['core', 'scene'],
  formats: ['core', 'scene', 'demos'],
  reference: ['core', 'scene'],
  native: ['core'],
  gpu: ['core', 'native'],
  stages: ['core', 'native', 'gpu'],
  render: ['core', 'scene', 'native', 'gpu'],
  project: ['core', 'scene', 'formats', 'reference', 'gpu', 'render'],
  ui: ['core'],
  headless: BELOW_WINDOWS,
  xr: [...BELOW_WINDOWS, 'headless'],
  labs: [...BELOW_WINDOWS, 'headless'],
  inspector: ['core', 'native', 'gpu', 'stages'],
  stepper: ['core', 'scene', 'native', 'gpu', 'stages', 'project', 'inspector'],
  viewer: [...BELOW_WINDOWS, 'headless', 'labs', 'inspector', 'stepper', 'xr'],
  cli: [...BELOW_WINDOWS, 'headless', 'labs', 'inspector', 'stepper', 'xr', 'viewer'],
};

const importRules = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const others = Object.keys(MAY_IMPORT).filter((each) => ![folder, ...allowed].includes(each));
  const patterns = others.map((other) => ({
    regex: `^(\\.\\./)+${other}/`,
    message: `${folder}/ may import only from: ${allowed.join(', ') || 'itself'}.`,
  }));
  const paths = folder === 'native' ? [] : [{ name: 'koffi', message: 'Use native/ffi.ts.' }];
  return {
    files: [`app/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns, paths }] },
  };
});

/** Everywhere else, what differs between kinds of scene comes from app/project/kinds/. */
const MAY_TEST_KIND = [
  'project/kinds/kinds',
  'scene/{group,subject}',
  'formats/{open-together,convert/write-scene,dynamic/frames,thread/messages}',
  'viewer/map/map-tools',
];

const kindRule = {
  files: ['app/**/*.ts'],
  ignores: MAY_TEST_KIND.map((path) => `app/${path}.ts`),
  rules: {
    'no-restricted-syntax': [
      'error',
      {
        selector:
          'BinaryExpression:matches([left.property.name=kind], [left.name=kind])[right.value=/^(splats|points|mesh|tiles|group)$/]',
        message: "Ask the kind's description, in app/project/kinds/.",
      },
    ],
  },
};

export default typescript.config(
  { ignores: ['dist/', 'app/gpu/generated/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['app/**/*.ts', 'scripts/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { project: './tsconfig.json', tsconfigRootDir: inProject('') },
    },
  },
  {
    files: ['spec/**/*.ts'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: globals.jest },
  },
  importRules,
  kindRule,
  {
    files: ['{app,scripts}/**/*.{ts,js}'],
    plugins: { vitrail: { rules: { 'no-import-circles': noImportCircles } } },
    rules: { 'vitrail/no-import-circles': 'error' },
  },
);
