import type { TestProcess } from './host';

const LINTER =
  /\/node_modules\/(eslint|standard|semistandard|xo|jshint|tslint|stylelint|oxlint|knip|publint|tsd|tstyche|markdownlint-cli2?)\/.*(bin|cli)/;
const FORMATTER = /\/node_modules\/prettier\/bin/;

/** A run of a few tests leaves out the command's linters. They build nothing, often take longest, and have their say in the whole run. */
export function skipLinters({ entry, selection }: TestProcess): void {
  const has = (option: RegExp): boolean => process.argv.some((argument) => option.test(argument));
  const onlyChecks =
    LINTER.test(entry) || (FORMATTER.test(entry) && has(/^(-c|--check|-l|--list-different)$/));
  if (selection.isNarrowed && onlyChecks && !has(/^(--fix|--write|-w)$/)) process.exit(0);
}
