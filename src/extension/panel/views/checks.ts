import { type Check, isMet, PROOF_CHECK } from '../../../core/domain/checks';
import type { Evidence, EvidenceRequest } from '../../../core/domain/evidence';
import type { TestReport, TestResult } from '../../../core/domain/tests';
import type { CheckView, EvidenceView, Reply, StepView, TestView } from '../../../protocol';
import { clip, sample } from './bounds';

const LISTED_IN_ROW = 30;
const LISTED_IN_RUN = 150;

const RUN_TITLES: Record<EvidenceRequest['purpose'], string> = {
  suite: 'Whole suite',
  extra: 'Command',
  'extra-base': 'Command, before the change',
  'extra-base-again': 'Command, before the change, again',
  'extra-control': 'Command, after the change',
  baseline: 'Before the change',
  'old-source': 'On the old source',
  'old-source-again': 'On the old source, again',
  control: 'On the new source',
  originals: 'Original tests on the new source',
  'extra-originals': 'The check as first written',
  hunk: 'With a change taken back',
  fault: 'With a planted fault',
  lines: 'With marks on the lines',
  emptied: 'With the new functions emptied',
  'old-data': 'With the old data',
  opinion: 'The independent tests',
  'opinion-again': 'The independent tests, again',
};
const ENDINGS = { timeout: 'timed out', cancelled: 'cancelled', 'setup-fault': 'could not start' };
const WORST_FIRST: TestResult['status'][] = ['failed', 'skipped', 'todo', 'passed'];

export function checkView(check: Check, steps: StepView[]): CheckView {
  const { id, title, status, detail, findings = [], tests = [], evidence = [] } = check;
  // The failure of a proving test is the one on the old source, which needs no fix.
  const testsFailNow = status !== 'pass' && id !== PROOF_CHECK;
  return {
    id,
    title,
    status,
    detail: clip(detail),
    findings: sample(findings, LISTED_IN_ROW, ({ id, summary, files, location, waived }) => ({
      id,
      summary: clip(summary),
      files: files.filter(Boolean).slice(0, 5),
      location,
      waived,
    })),
    tests: sample(tests, LISTED_IN_ROW, (test) => testView(test, testsFailNow)),
    evidence: evidence.map(evidenceView),
    steps,
  };
}

export function evidenceDetail(check: Check, { request, report }: Evidence): Reply<'evidence'> {
  const tests = WORST_FIRST.flatMap((status) =>
    report.tests.filter((test) => test.status === status),
  );
  return {
    tests: sample(tests, LISTED_IN_RUN, (test) =>
      testView(test, request.purpose === 'suite' && !isMet(check)),
    ),
    errors: sample(report.errors, LISTED_IN_ROW, ({ file, failure }) => ({
      label: file,
      text: clip(failure.message, 2000),
    })),
    output: clip(report.output),
  };
}

function testView({ failure, ...test }: TestResult, failsNow: boolean): TestView {
  return {
    ...test,
    failure: failure && { ...failure, signature: '', message: clip(failure.message, 2000) },
    fixable: failsNow && test.status === 'failed',
  };
}

function evidenceView({ request, report }: Evidence): EvidenceView {
  return {
    title: RUN_TITLES[request.purpose],
    command: request.command,
    version: request.snapshot.slice(0, 8),
    outcome: outcomeOf(report),
    gap: report.gap,
  };
}

function outcomeOf({ tests, ending, exitCode, durationMs }: TestReport): string {
  const counts = WORST_FIRST.flatMap((status) => {
    const count = tests.filter((test) => test.status === status).length;
    return count ? [`${count.toLocaleString('en')} ${status}`] : [];
  });
  const exit = exitCode === null ? 'killed' : `exit ${exitCode}`;
  const end = ending === 'exited' ? exit : ENDINGS[ending];
  const duration = `${(durationMs / 1000).toFixed(1)} s`;
  return [...counts, end, duration].join(' · ');
}
