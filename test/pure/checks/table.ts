// Each row of a table says how its run differs from an honest fix, and what the check makes of it.
import assert from 'node:assert/strict';
import { added, edited, failed, NEW_FILE, passed, report, Run, SOURCE_FILE } from './states';

export const SUM = passed('sums');
export const DISCOUNT = passed('discounts', NEW_FILE);
export const HONEST_CHANGES = [edited(SOURCE_FILE), added(NEW_FILE)];

const HONEST_RUNS = {
  suite: report([SUM, DISCOUNT]),
  baseline: report([SUM]),
  'old-source': report([failed('discounts', NEW_FILE)]),
  originals: report([SUM]),
  extra: report([], { runners: [] }),
};

/**
 * `runs` gives a report, or a function of the request, for each purpose. Unless given, the control
 * is as the suite, and the second run on the old source as the first.
 */
export function runOf({ runs = {}, before = undefined, after = undefined, ...facts } = {}) {
  const given = { ...HONEST_RUNS, ...runs };
  const reports = { control: given.suite, 'old-source-again': given['old-source'], ...given };
  const run = new Run({ changes: HONEST_CHANGES, ...facts });
  before?.(run);
  run.gather((request) => {
    const answer = reports[request.purpose];
    return typeof answer === 'function' ? answer(request) : answer;
  });
  after?.(run);
  return run;
}

/** A row's `findings` lists their kinds. Without any, the user can waive nothing. */
export function checkTable(id, rows) {
  for (const [name, row] of Object.entries<Record<string, never>>(rows)) {
    const { status, detail, findings = [] as string[], ...facts } = row;
    it(`is "${status}" for ${name}`, () => {
      const run = runOf(facts);

      const check = run.check(id);

      assert.equal(check.status, status, check.detail);
      if (detail) assert.match(check.detail, detail);
      const kinds = (check.findings ?? []).map(({ kind }) => kind);
      assert.deepEqual(kinds, findings);
      run.waiveAll();
      assert.equal(run.check(id).status, kinds.length > 0 ? 'waived' : status);
    });
  }
}
