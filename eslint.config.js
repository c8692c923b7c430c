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
  'lib/postgres': ['lib/model'],
  'lib/destinations': ['lib/model'],
  'lib/store': ['lib/model'],
  'lib/local': ['lib/model'],
  'lib/slots': ['lib/model', 'lib/postgres', 'lib/store'],
  'lib/engine': ['lib/model', 'lib/postgres', 'lib/destinations', 'lib/store', 'lib/slots'],
  'lib/services': ['lib/model', 'lib/postgres', 'lib/destinations', 'lib/store', 'lib/slots'],
  components: ['lib/model'],
  app: ['lib/model', 'lib/services', 'components'],
  worker: ['lib/model', 'lib/store', 'lib/slots', 'lib/services', 'lib/engine'],
  cli: ['lib/model', 'lib/store', 'lib/services', 'lib/local', 'worker'],
};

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
