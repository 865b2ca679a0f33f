// Findings are the doubts that the user may settle. A failure that has none cannot be waived.
import { createHash } from 'node:crypto';
import type { Check, Finding } from '../domain/checks';
import type { RunState } from '../domain/state';
import { matchesAny } from '../policy';
import type { Outcome } from './rule';

const ID_LENGTH = 12;

interface NewFinding extends Pick<Finding, 'kind' | 'summary' | 'files' | 'location'> {
  /**
   * What a waiver is given for: when this changes, the waiver lapses. Waivers are stored by its
   * hash, so its shape must stay the same from one release to the next.
   */
  identity: unknown;
}

export function finding(state: RunState, { kind, identity, ...facts }: NewFinding): Finding {
  const hash = createHash('sha256').update(JSON.stringify([kind, identity]));
  const id = hash.digest('hex').slice(0, ID_LENGTH);
  return { id, kind, ...facts, waived: state.waivers.has(id) };
}

/** An outcome that has findings is met once all of them are waived. */
export function unlessWaived(outcome: Outcome, findings: Finding[]): Outcome {
  const isWaived = findings.length > 0 && findings.every(({ waived }) => waived);
  if (!isWaived) return { ...outcome, findings };
  return {
    ...outcome,
    status: 'waived',
    detail: `Waived: ${outcome.detail}`,
    remedy: undefined,
    findings,
  };
}

/** A check that cannot be made. The user may do without it, for exactly these files. */
export function unavailable(
  state: RunState,
  checkId: string,
  facts: Pick<Outcome, 'detail' | 'tests' | 'evidence'>,
): Outcome {
  const found = finding(state, {
    kind: 'unavailable',
    summary: facts.detail,
    files: [],
    identity: [checkId, state.snapshot, state.options.testCommand],
  });
  return unlessWaived({ status: 'unavailable', ...facts }, [found]);
}

export function openFindings(checks: readonly Check[]): Finding[] {
  return checks.flatMap(({ findings }) => findings ?? []).filter(({ waived }) => !waived);
}

/** The test changes that the user accepts by naming the test's file, or all that it depends on. */
export function acceptedByFile(findings: readonly Finding[], accepted: string[]): Finding[] {
  const isAccepted = (path: string): boolean => matchesAny(path, accepted);
  return findings.filter(({ kind, files }) => {
    const [testFile, ...dependencies] = files;
    if (kind !== 'test-change' || testFile === undefined) return false;
    if (isAccepted(testFile)) return true;
    return dependencies.length > 0 && dependencies.every(isAccepted);
  });
}
