import type { Comparison } from '../domain/evidence';
import { listedNames } from '../util/wording';
import { changesSource, pathsOf, testSideChanges } from './changes';
import { sentences } from './rule';

/** Where `--source` or `--tests` decided a file's side, or could. Undefined if neither matters. */
export function describeSides(comparison: Comparison): string | undefined {
  const overruled = comparison.changes.filter(({ isOverruled }) => isOverruled);
  const source = pathsOf(overruled.filter(({ inSource }) => inSource));
  const tests = pathsOf(overruled.filter(({ inSource }) => !inSource));
  const helpers = testSideChanges(comparison).filter(
    ({ role, isOverruled }) => role === 'support' && !isOverruled,
  );
  const mayBeSource = changesSource(comparison) ? [] : pathsOf(helpers);
  const told = sentences(
    source.length > 0 ? `\`--source\` puts ${listedNames(source)} in the source.` : undefined,
    tests.length > 0 ? `\`--tests\` puts ${listedNames(tests)} among the tests.` : undefined,
    mayBeSource.length > 0
      ? `If ${listedNames(mayBeSource)} is source and no part of the tests, say so with \`--source GLOB\` or the setting \`proofloop.source\`.`
      : undefined,
  );
  return told || undefined;
}
