import type { TestFailure } from '../../domain/tests';
import type { Call } from '../../syntax/javascript-statement';
import { type FailingCode, reachesForMissingSymbol } from './missing-symbol';
import type { Thrown } from './records';
import type { FailureWording } from './wording';

export interface Circumstances {
  /** The innermost frame of the project is in the code under test. */
  raisedInSource: boolean;
  isTestSide: (file: string) => boolean;
  wording: FailureWording;
  /** Loads a grammar, so it is called only if the message leaves the kind open. */
  readCode: () => Promise<FailingCode>;
}

const IMPORTER = /(?:Require stack:\n- |imported from |' from ')([^\n']+)/;
const CRASH = /^(Type|Range|Reference)Error/;
const SNAPSHOT_MATCHER = /^(to)?([mM]atch|ThrowErrorMatching|resolveMatch)\w*Snapshot$/;
/** `t.snapshot()`, `t.assert.snapshot()` and `t.assert.fileSnapshot()`. */
const SNAPSHOT_ASSERTION = /(^|\.)(t|assert)\.(snapshot|fileSnapshot)$/;

/**
 * A test that reaches for something that this source lacks fails whether or not the bug is fixed.
 * A crash inside the code under test, or on a wrong value that it returned, is a real failure.
 */
export async function kindOf(
  thrown: Thrown,
  { raisedInSource, isTestSide, wording, readCode }: Circumstances,
): Promise<TestFailure['kind']> {
  const { message } = thrown;
  const says = (patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(message));
  if (says(wording.noModule)) {
    const importer = IMPORTER.exec(message)?.[1];
    const isImportedByTest = importer ? isTestSide(importer) : !raisedInSource;
    return isImportedByTest ? 'load' : 'failure';
  }
  if (raisedInSource) return 'failure';
  if (says(wording.missingSymbol)) return 'missing-symbol';

  const code = await readCode();
  if (reachesForMissingSymbol(thrown, code)) return 'missing-symbol';
  if (says(wording.snapshot)) return 'snapshot';
  const calls = code.statements[0]?.calls ?? [];
  return calls.some(comparesSnapshot) && !CRASH.test(message) ? 'snapshot' : 'failure';
}

function comparesSnapshot({ name, receiver }: Call): boolean {
  if (SNAPSHOT_MATCHER.test(name)) return true;
  return Array.isArray(receiver) && SNAPSHOT_ASSERTION.test([...receiver, name].join('.'));
}
