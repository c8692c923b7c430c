import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.{ts,tsx}', '**/testing/**', 'e2e/**'];

/**
 * Imports run one way: a folder may use itself and what is listed for it. Types may come from anywhere.
 * @type {Record<string, string[]>}
 */
const LAYERS = {
  'lib/model': [],
  'lib/destinations': ['lib/model'],
  'lib/store': ['lib/model'],
  'lib/local': ['lib/model'],
  'lib/sources': ['lib/model', 'lib/store', 'lib/destinations'],
  'lib/sync': ['lib/model', 'lib/sources', 'lib/destinations', 'lib/store'],
  'lib/services': ['lib/model', 'lib/sources', 'lib/destinations', 'lib/store', 'lib/sync'],
  components: ['lib/model'],
  app: ['lib/model', 'lib/services', 'components'],
  worker: ['lib/model', 'lib/store', 'lib/sources', 'lib/services', 'lib/sync'],
  cli: ['lib/model', 'lib/store', 'lib/services', 'lib/local', 'worker'],
};

/** Not even for types. */
const NO_POSTGRES = [
  { regex: '^(@/lib/sources/postgres/|pg$)', message: 'Reach a source through lib/sources/feed.ts.' },
];
/** @type {Record<string, typeof NO_POSTGRES>} */
const FORBIDDEN = { 'lib/sync': NO_POSTGRES, worker: NO_POSTGRES };

const layerRules = Object.entries(LAYERS).map(([folder, allowed]) => ({
  files: [`${folder}/**`],
  ignores: TESTS,
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^@/(?!(${[folder, ...allowed].join('|')})/)`,
            allowTypeImports: true,
            message: `${folder} may import only from: ${[folder, ...allowed].join(', ')}.`,
          },
          ...(FORBIDDEN[folder] ?? []),
          { regex: '^\\.\\./\\.\\./', message: 'Use the @/ alias, so that the layers can be checked.' },
        ],
      },
    ],
  },
}));

export default defineConfig(
  globalIgnores(['.next*/', 'dist/', '.indexloom/', 'test-results/', 'playwright-report/', 'next-env.d.ts']),
  js.configs.recommended,
  typescript.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }], 'no-undef': 'off' } },
  {
    files: ['{app,components,lib,worker,cli,bench}/**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['{app,components,lib,worker,cli,bench}/**/*.{ts,tsx}'],
    ignores: [...TESTS, 'lib/store/schema/**'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  { files: ['{app,components}/**'], extends: [reactHooks.configs.flat.recommended] },
  layerRules,
);
