import { hasArgument } from './arguments';
import type { TestProcess } from './test-process';

const LINTER =
  /\/node_modules\/(eslint|standard|semistandard|xo|jshint|tslint|stylelint|oxlint|knip|publint|tsd|tstyche|markdownlint-cli2?)\/.*(bin|cli)/;
const FORMATTER = /\/node_modules\/prettier\/bin/;
const CHECK_OPTION = /^(-c|--check|-l|--list-different)$/;
const WRITE_OPTION = /^(--fix|--write|-w)$/;

/**
 * A run of a few tests leaves out the command's linters. They build nothing, often take longest,
 * and have their say in the whole run.
 */
export function skipLinters({ entry, selection }: TestProcess): void {
  if (!selection.isNarrowed || hasArgument(WRITE_OPTION)) return;
  const checksFormat = FORMATTER.test(entry) && hasArgument(CHECK_OPTION);
  if (checksFormat || LINTER.test(entry)) process.exit(0);
}
