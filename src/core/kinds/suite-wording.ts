import { hasPassed, suiteOf } from '../checks';
import type { RunState } from '../domain/state';
import { counted } from '../util/wording';

/** For a headline, as a clause: "214 tests pass". */
export function describeSuite(state: RunState): string {
  const count = suiteOf(state)?.report.tests.filter(hasPassed).length ?? 0;
  if (count === 0) return 'the test command was run';
  return `${counted(count, 'test')} ${count === 1 ? 'passes' : 'pass'}`;
}
