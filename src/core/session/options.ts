import { UsageError } from '../domain/errors';
import { LIMITS } from '../domain/limits';
import { type RunOptions, runOptionsSchema } from '../domain/options';
import { checkEncoding } from '../edits';
import { checkPrices } from './prices';
import { isRule } from '../policy';
import { quoted } from '../util/wording';

/** What is given replaces what the run had. */
export function mergeOptions(
  earlier: Partial<RunOptions>,
  given: Partial<RunOptions> = {},
): RunOptions {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const parsed = runOptionsSchema.safeParse({ ...earlier, ...Object.fromEntries(defined) });
  if (!parsed.success) {
    const faults = parsed.error.issues.map(
      ({ path, message }) => `The option ${path.join('.')} is wrong: ${message}.`,
    );
    throw new UsageError(faults.join(' '));
  }
  const { encoding } = parsed.data;
  if (encoding !== undefined) checkEncoding(encoding);
  const faultyRule = parsed.data.allow?.find((rule) => !isRule(rule));
  if (faultyRule !== undefined) {
    throw new UsageError(
      `${quoted(faultyRule)} cannot be allowed. Give the first words of one command, such as "npm run lint", with no operator, redirection or variable.`,
    );
  }
  checkPrices(parsed.data, given);
  return parsed.data;
}

export function refuseOversizeText(what: string, text: string): void {
  if (text.length > LIMITS.taskCharacters) {
    throw new UsageError(
      `${what} has ${text.length} characters, and the limit is ${LIMITS.taskCharacters}. Put the long part in a file, and name the file.`,
    );
  }
}
