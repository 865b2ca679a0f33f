import type { Finding } from '../domain/checks';
import type { ComparedChange, Comparison } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { type TestReport, type TestResult, UNKNOWN_FILE } from '../domain/tests';
import { quoted } from '../util/wording';
import { identityOf, pathsOf, snapshotFilesOf, testSideChanges } from './changes';
import { finding } from './findings';
import { namesOf } from './report-wording';
import { filesOf } from './reports';
import type { Weakening } from './weakening';

const LABELS: Record<Weakening['how'], string> = {
  fails: 'Failing on the new source, as first written',
  unrun: 'Not running on the new source, as first written',
  missing: 'Missing now',
  skipped: 'Skipped now',
};

export function testsOf(weakenings: Weakening[]): TestResult[] {
  return weakenings.map(({ test }) => test);
}

export function describeWeakenings(weakenings: Weakening[]): string {
  const parts: string[] = [];
  for (const [how, label] of Object.entries(LABELS)) {
    const tests = testsOf(weakenings.filter((weakening) => weakening.how === how));
    if (tests.length > 0) parts.push(`${label}: ${namesOf(tests)}.`);
  }
  return parts.join(' ');
}

/** One finding a test file. Its waiver lapses if a test joins it, or a file behind it changes. */
export function findingsByFile(
  state: RunState,
  { comparison, originals }: { comparison: Comparison; originals: TestReport },
  weakenings: Weakening[],
): Finding[] {
  const testChanges = testSideChanges(comparison);
  const uncompiled = uncompiledFiles(originals, testChanges);
  const filesAtFault = ({ how, test }: Weakening): string[] =>
    how === 'unrun' && uncompiled.length > 0 && !uncompiled.includes(test.file)
      ? uncompiled
      : [test.file];
  const files = [...new Set(weakenings.flatMap(filesAtFault))];
  return files.map((file) => {
    const inFile = weakenings.filter((weakening) => filesAtFault(weakening).includes(file));
    const dependencies = blamedDependencies(file, inFile, comparison);
    const blamed = [...testChanges.filter(({ path }) => path === file), ...dependencies];
    const causes = blamed.length > 0 ? blamed : testChanges;

    const description = describeWeakenings(inFile);
    const names = inFile.map(({ how, test }) => `${how} ${test.name}`).sort();
    return finding(state, {
      kind: 'test-change',
      summary: file === UNKNOWN_FILE ? description : `In ${quoted(file)}: ${description}`,
      files: [file, ...pathsOf(dependencies)],
      identity: [file, names, causes.map(identityOf)],
    });
  });
}

/** Edited files that no longer compile as first written, and so keep other files from running. */
function uncompiledFiles({ errors }: TestReport, testChanges: ComparedChange[]): string[] {
  const files = [...filesOf(errors)];
  const changed = pathsOf(testChanges);
  const stopsAll = errors.every(({ failure }) => failure.kind === 'load');
  return stopsAll && files.every((file) => changed.includes(file)) ? files : [];
}

/** The changed files, other than the test file itself, that may have weakened its tests. */
function blamedDependencies(
  file: string,
  weakenings: Weakening[],
  comparison: Comparison,
): ComparedChange[] {
  const failsBySnapshot = weakenings.every(
    ({ how, test }) => how === 'fails' && test.failure?.kind === 'snapshot',
  );
  if (failsBySnapshot) return snapshotFilesOf(file, comparison);

  const testChanges = testSideChanges(comparison);
  if (file === UNKNOWN_FILE) return testChanges;
  const wasEdited = testChanges.some(({ path }) => path === file);
  if (wasEdited) return [];
  return testChanges.filter(({ role }) => role !== 'test');
}
