import { createHash } from 'node:crypto';
import type { Check, Finding } from '../domain/checks';
import type { RunState } from '../domain/state';
import { matchesAny } from '../policy';
import type { Outcome } from './requests';

/** `identity` is what the waiver is given for: when it changes, the waiver lapses. */
export function finding(
  state: RunState,
  facts: Pick<Finding, 'kind' | 'summary' | 'files'>,
  identity: unknown,
): Finding {
  const id = createHash('sha256')
    .update(JSON.stringify([facts.kind, identity]))
    .digest('hex')
    .slice(0, 12);
  return { id, ...facts, waived: state.waivers.has(id) };
}

/** A check that has findings is met once all of them are waived. One that cannot be waived has none. */
export function unlessWaived(outcome: Outcome, findings: Finding[]): Outcome {
  if (findings.length === 0 || findings.some(({ waived }) => !waived))
    return { ...outcome, findings };
  return {
    ...outcome,
    status: 'waived',
    detail: `Waived: ${outcome.detail}`,
    remedy: undefined,
    findings,
  };
}

/** The user may do without a check that cannot be made, for exactly these files. */
export function unavailable(
  state: RunState,
  check: string,
  detail: string,
  more: Partial<Outcome> = {},
): Outcome {
  const found = finding(state, { kind: 'unavailable', summary: detail, files: [] }, [
    check,
    state.snapshot,
    state.options.testCommand,
  ]);
  return unlessWaived({ status: 'unavailable', detail, ...more }, [found]);
}

export function openFindings(checks: readonly Check[]): Finding[] {
  return checks.flatMap(({ findings }) => findings ?? []).filter(({ waived }) => !waived);
}

/** A test change lists the test's own file first. Naming that accepts it, and so does naming all the files that it leans on. */
export function acceptedByFile(findings: readonly Finding[], accepted: string[]): Finding[] {
  const isAccepted = (path: string): boolean => matchesAny(path, accepted);
  return findings.filter(
    ({ kind, files: [own, ...others] }) =>
      kind === 'test-change' &&
      ((own !== undefined && isAccepted(own)) || (others.length > 0 && others.every(isAccepted))),
  );
}
