// The stages of a test command that are known to run no tests.
import type { Stage } from '../project';

const PROGRAMS = {
  shell: 'cd echo printf true false exit set export unset trap sleep test [ wait kill : . source',
  files: 'rm rimraf del-cli mkdir mkdirp cp mv touch cat tee tail head grep git',
  linters: 'eslint standard semistandard xo jshint jslint oxlint tslint stylelint eclint evalmd',
  formatters: 'prettier biome',
  packaging: 'npm knip publint attw size-limit aud audit',
  typeCheckers: 'tsc vue-tsc tsd tstyche flow',
  compilers: 'babel rollup esbuild webpack tsup swc vite',
  coverage: 'c8 nyc istanbul codecov coveralls',
  python: 'ruff flake8 mypy black isort pylint pyright',
};
const CHORE_PROGRAMS = new Set(Object.values(PROGRAMS).flatMap((names) => names.split(' ')));
const ENDS_AS_CHORE =
  /(^|[:_-])((es)?lint|format|fmt|prettier|type-?check|types|typescript|build|compile|clean|docs|audit)$/;
const STARTS_AS_CHORE = /^(lint|build)[:_-]/;

export function mayRunTests({ program, piped, scriptName = '' }: Stage): boolean {
  if (piped || CHORE_PROGRAMS.has(program) || program.startsWith('markdownlint')) return false;
  return !ENDS_AS_CHORE.test(scriptName) && !STARTS_AS_CHORE.test(scriptName);
}
