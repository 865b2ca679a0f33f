// Reads the old and the new versions of the test side.
import { createHash } from 'node:crypto';
import type { ComparedChange, Evidence } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import type { Bypassable, Declaration, TestEdits } from '../domain/test-edits';
import type { TestReport, TestResult } from '../domain/tests';
import { parseSource } from '../syntax';
import { canBeBypassed } from '../syntax/assertion-strength';
import type { Assertion } from '../syntax/assertions';
import { asksNothingNew, findHollowTests } from '../syntax/hollow-tests';
import { loosenedAmong } from '../syntax/loosened-tests';
import { declarationOf, type DeclaredTest, outlineTests } from '../syntax/test-outline';
import {
  assertionCode,
  type ChangedText,
  codeOf,
  isRenamed,
  literalsOf,
  type PairedTests,
  pairTests,
  subtract,
} from '../syntax/test-pairs';
import type { Workspace } from '../workspace';
import { findGoldenReaders } from './golden-files';
import { textOf } from './texts';

const KEY_LENGTH = 12;

interface Project {
  workspace: Workspace;
  snapshot: SnapshotId;
  /** The snapshot that holds the original tests. */
  originals: SnapshotId;
}

/** The files are compared again after every run of a verdict. */
const latest = new WeakMap<Workspace, { key: string; edits: TestEdits }>();

export async function readTestEdits(
  changes: ComparedChange[],
  project: Project,
): Promise<TestEdits> {
  const key = `${project.snapshot} ${project.originals}`;
  const known = latest.get(project.workspace);
  const edits = known?.key === key ? known.edits : await read(changes, project);
  latest.set(project.workspace, { key, edits });
  return edits;
}

async function read(
  changes: ComparedChange[],
  { workspace, snapshot, originals }: Project,
): Promise<TestEdits> {
  const files: ChangedText[] = [];
  for (const { path, after: version } of changes.filter(({ inTests }) => inTests)) {
    const before = await textOf(workspace, await workspace.versionAt(originals, path));
    const after = await textOf(workspace, version);
    if (before !== undefined && after !== undefined) files.push({ path, before, after });
  }
  // Tests that are all new have no past to be compared with.
  const paired = await pairTests(files.some(({ before }) => before !== null) ? files : []);

  const extended: string[] = [];
  const hollow: Declaration[] = [];
  const askingNothingNew: string[] = [];
  for (const file of files) {
    hollow.push(...(await findHollowTests(file)));
    if (await asksNothingNew(file)) askingNothingNew.push(file.path);
    if (await keepsItsValues(file)) extended.push(file.path);
  }
  const isNewOrExtended = ({ path, before }: ChangedText): boolean =>
    before === null || extended.includes(path);
  const bypassable: Bypassable[] = [];
  for (const { path, role, before, after } of changes) {
    if (role === 'source' || before === null) continue;
    const found = await bypassableIn(path, await textOf(workspace, after));
    bypassable.push(...found.map(({ place }) => place));
  }
  return {
    renamed: paired.pairs
      .filter((pair) => isRenamed(pair, paired))
      .map(({ before, after }) => ({
        before: declarationOf(before.file, before),
        after: declarationOf(after.file, after),
      })),
    loosened: loosenedAmong(paired),
    extended,
    hollow,
    askingNothingNew,
    onlyAdds: keepsAllTests(paired) && files.every(isNewOrExtended),
    bypassable,
    goldenReaders: await findGoldenReaders(changes, workspace, snapshot),
  };
}

function keepsAllTests({ before, pairs }: PairedTests): boolean {
  const kept = pairs.filter((pair) => codeOf(pair.before.node) === codeOf(pair.after.node));
  return kept.length === before.length;
}

async function keepsItsValues({ path, before, after }: ChangedText): Promise<boolean> {
  if (before === null || after === null) return false;
  return subtract(await valuesIn(path, before), await valuesIn(path, after), String).length === 0;
}

/** The literals of code, and the lines of anything else. */
async function valuesIn(path: string, text: string): Promise<string[]> {
  const parsed = await parseSource(path, text);
  if (parsed.status === 'parsed') return literalsOf(parsed.root);
  const lines = text.split('\n').map((line) => line.trim().replace(/,$/, ''));
  return lines.filter((line) => line !== '');
}

/** Notes, for each failure at the base, whether its test could pass without that assertion. */
export async function withBypassableFailures(
  { request, report }: Evidence,
  workspace: Workspace,
): Promise<TestReport> {
  if (request.purpose !== 'baseline') return report;
  const byFile = new Map<string, BypassableAssertion[]>();
  const tests: TestResult[] = [];
  for (const test of report.tests) {
    const { file, failure } = test;
    const location = failure?.location;
    if (!failure || location?.file !== file) {
      tests.push(test);
      continue;
    }
    if (!byFile.has(file)) {
      const text = await textOf(workspace, await workspace.versionAt(request.snapshot, file));
      byFile.set(file, await bypassableIn(file, text));
    }
    const { line } = location;
    const failed = byFile
      .get(file)
      ?.findLast(({ place, last }) => place.line <= line && line <= last);
    tests.push(failed ? { ...test, failure: { ...failure, bypassable: failed.place } } : test);
  }
  return { ...report, tests };
}

interface BypassableAssertion {
  place: Bypassable;
  last: number;
}

async function bypassableIn(
  file: string,
  text: string | null | undefined,
): Promise<BypassableAssertion[]> {
  const parsed = text ? await parseSource(file, text) : undefined;
  if (parsed?.status !== 'parsed') return [];
  return outlineTests(parsed).flatMap((test) =>
    test.assertions
      .filter((assertion) => mustBeEvaluated(assertion) && canBeBypassed(assertion, test.body))
      .map((assertion) => ({
        place: { file, line: assertion.node.startLine, key: keyOf(test, assertion) },
        last: assertion.node.endLine,
      })),
  );
}

/** A passing test never reaches a bare failure, so a guard counts only on a line of its own. */
function mustBeEvaluated({ matcher, node }: Assertion): boolean {
  if (matcher !== 'if') return matcher !== 'fail';
  const branch = node.field('consequence');
  const [first = branch] = /block$/.test(branch?.type ?? '') ? (branch?.namedChildren ?? []) : [];
  const followsElse = node.fieldName === 'alternative' || node.parent?.type === 'else_clause';
  return !followsElse && first?.startLine !== node.startLine;
}

function keyOf({ suites, name }: DeclaredTest, assertion: Assertion): string {
  const identity = JSON.stringify([suites, name, assertionCode(assertion)]);
  return createHash('sha256').update(identity).digest('hex').slice(0, KEY_LENGTH);
}
