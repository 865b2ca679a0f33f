import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder of the core imports only from the rows below its own. */
const CORE_ROWS = [
  ['session'],
  ['loop'],
  ['verdict', 'review'],
  ['tools', 'strength'],
  ['evidence', 'context'],
  ['kinds'],
  ['workspace', 'runners', 'checks'],
  ['project', 'mcp'],
  ['state', 'policy', 'process', 'journal', 'edits', 'models', 'syntax'],
  ['domain'],
  ['util'],
];
const HOSTS = ['extension', 'protocol', 'webview', 'cli'];

const folders = (names, message) => ({
  regex: `^(\\.\\./)+(core/)?(${names.join('|')})(/|$)`,
  message,
});
const NO_VSCODE = { regex: '^vscode$', message: 'Only src/extension may import vscode.' };
const NO_NODE = { regex: '^node:(?!crypto$)', message: 'This code runs in a browser too.' };
const NO_IO = { regex: '^node:(?!(crypto|path)$)', message: 'This code does no I/O of its own.' };
const CORE_INTERNALS = {
  regex: '^(\\.\\./)+core/(?!(session|domain|util)(/|$))',
  message: 'Hosts reach the core through core/session, core/domain and core/util.',
};
const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

const coreLayers = CORE_ROWS.flatMap((row, index) =>
  row.map((folder) => {
    const notBelow = CORE_ROWS.slice(0, index + 1)
      .flat()
      .filter((other) => other !== folder);
    return forbid(
      `src/core/${folder}/**`,
      NO_VSCODE,
      folders([...notBelow, ...HOSTS], `core/${folder} imports only from the layers below it.`),
      ...(['checks', 'kinds', 'state'].includes(folder) ? [NO_IO] : []),
    );
  }),
);

export default defineConfig(
  { ignores: ['dist', '.vscode-test', '.screenshots'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      eqeqeq: 'error',
      // One thought a line.
      curly: ['error', 'multi-line'],
      'no-multi-assign': 'error',
      'no-nested-ternary': 'error',
      'no-return-assign': ['error', 'always'],
      'no-sequences': 'error',
      'no-void': ['error', { allowAsStatement: true }],
    },
  },
  {
    files: ['src/core/**', 'src/extension/**'],
    rules: {
      'no-console': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'Identifier[name=/Sync$/]',
          message: 'No synchronous I/O in the extension host.',
        },
      ],
    },
  },
  {
    // These touch every installed file. Synchronous calls take a fraction of the time, and the walks yield after each folder.
    files: [
      'src/core/project/installs/files-mark.ts',
      'src/core/workspace/scratch/{package-files,package-lister,package-mirror,temporary}.ts',
    ],
    rules: { 'no-restricted-syntax': 'off' },
  },
  coreLayers,
  forbid(
    'src/cli/**',
    NO_VSCODE,
    CORE_INTERNALS,
    folders(['extension', 'protocol', 'webview'], 'The command line has no editor.'),
  ),
  forbid(
    'src/extension/**',
    CORE_INTERNALS,
    folders(['cli', 'webview'], 'The extension reaches the panel through src/protocol.'),
  ),
  forbid('src/protocol/**', NO_VSCODE, NO_NODE, {
    regex: '^(\\.\\./)+(core/(?!domain/|util/)|cli|extension|webview)',
    message: 'The protocol uses core/domain and core/util alone.',
  }),
  forbid(
    'src/webview/**',
    NO_VSCODE,
    NO_NODE,
    folders(['core', 'cli', 'extension'], 'The panel knows only src/protocol.'),
  ),
);
