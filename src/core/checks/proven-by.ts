// The outcome of a fix or a feature, once tests are known to fail before it and pass after.
import { PROOF_CHECK } from '../domain/checks';
import type { Comparison } from '../domain/evidence';
import type { RunState } from '../domain/state';
import type { TestResult } from '../domain/tests';
import { listed, listedNames, quoted } from '../util/wording';
import { pathsOf, snapshotFilesOf } from './changes';
import { noTestProves } from './claim';
import { finding, unlessWaived } from './findings';
import { isUnfinished } from './old-failures';
import type { ProofInputs } from './proof-inputs';
import { declares } from './renamed-tests';
import { type Outcome, sentences } from './rule';
import { describeSides } from './sides';
import { unprovenTargets, writtenByChange } from './targets';

/** Passes, unless the tests miss a target or rest on expected output that the change wrote. */
export function provenBy(state: RunState, inputs: ProofInputs, tests: TestResult[]): Outcome {
  const targets = unprovenTargets(state, inputs, tests);
  if (targets.length > 0) {
    return noTestProves(state, {
      detail: `The target ${listedNames(targets)} is a test that this change wrote, and it does not fail on the old source.`,
      action: 'Make the target itself show the bug: it must fail on the old source and pass now.',
    });
  }
  const trusted = tests.filter((test) => rewrittenSnapshots(test, inputs.comparison).length === 0);
  if (trusted.length === 0) return provenOnlyBySnapshot(state, inputs, tests);
  return {
    status: 'pass',
    detail: sentences(`${describeProof(trusted, inputs)}.`, describeSides(inputs.comparison)),
    tests: trusted.map(asPassed),
  };
}

/** For a test that failed by a snapshot or a golden file: the changed files that may hold it. */
function rewrittenSnapshots(test: TestResult, comparison: Comparison): string[] {
  const { file, failure } = test;
  if (failure?.kind !== 'snapshot') {
    const readers = comparison.testEdits?.goldenReaders ?? [];
    return readers.filter((reader) => declares(reader.test, test)).flatMap(({ files }) => files);
  }
  const inline = comparison.changes.filter(({ path }) => path === file);
  return pathsOf([...inline, ...snapshotFilesOf(file, comparison)]);
}

/** A snapshot that the change wrote agrees with any new output, right or wrong. */
function provenOnlyBySnapshot(state: RunState, inputs: ProofInputs, tests: TestResult[]): Outcome {
  const { comparison } = inputs;
  const paths = tests.flatMap((test) => [test.file, ...rewrittenSnapshots(test, comparison)]);
  const files = [...new Set(paths)];
  const changes = comparison.changes.filter(({ path }) => files.includes(path));
  const hashes = changes.map(({ after }) => after?.hash);

  const detail = `${describeProof(tests, inputs)}, but only against a snapshot that this change wrote.`;
  const remedy = {
    action: 'Add a test with a written-out assertion.',
    userDecidesIf: 'only a snapshot can show this change',
  };
  const found = finding(state, {
    kind: 'test-change',
    summary: detail,
    files,
    identity: [PROOF_CHECK, files, hashes],
  });
  return unlessWaived({ status: 'fail', detail, remedy, tests: tests.map(asPassed) }, [found]);
}

function describeProof(tests: TestResult[], inputs: ProofInputs): string {
  const isNew = writtenByChange(inputs);
  const names = tests.map((test) =>
    isNew(test) ? `${quoted(test.name)} (new)` : quoted(test.name),
  );
  if (tests.every(isUnfinished)) {
    const verb = tests[0]?.failure?.signature === 'timeout' ? 'hangs' : 'ends its process';
    return `The run of ${listed(names)} ${verb} on the old source and passes now`;
  }
  if (tests.length === 1) return `${listed(names)} fails on the old source and passes now`;
  return `${listed(names)} fail on the old source and pass now`;
}

function asPassed(test: TestResult): TestResult {
  return { ...test, status: 'passed' };
}
