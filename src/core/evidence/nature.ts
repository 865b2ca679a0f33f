// Tells documents, comments and lists of dependencies from code.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ComparedChange, Comparison } from '../domain/evidence';
import type { FileChange } from '../domain/files';
import type { NatureFacts } from '../domain/nature';
import {
  changesOnlyDependencies,
  isNamedLikeDocument,
  isUsualDocument,
  listsDependencies,
  roleOf,
} from '../project';
import { languageOf } from '../syntax';
import { exampleLinesOfDocument } from '../syntax/examples';
import { compareCode } from '../syntax/same-code';
import type { Workspace } from '../workspace';
import { withBenchmarks } from './benchmarks';
import { findInstallMismatches } from './install-mismatches';
import { LastAnswer } from './last-answer';
import { findLoaders } from './loaded-files';
import { findDocstringReaders } from './read-docstrings';
import { textOf } from './texts';

const lastAnswer = new LastAnswer<ComparedChange[]>();

export async function withNatures(
  workspace: Workspace,
  comparison: Comparison,
): Promise<Comparison> {
  const changes = await lastAnswer.to(workspace, [comparison.snapshot, comparison.changes], () =>
    naturesOf(workspace, comparison.changes),
  );
  const installMismatches = await findInstallMismatches(workspace, changes);
  return { ...comparison, changes, installMismatches };
}

async function naturesOf(
  workspace: Workspace,
  changes: ComparedChange[],
): Promise<ComparedChange[]> {
  const alone: ComparedChange[] = [];
  for (const change of changes) alone.push({ ...change, ...(await factsOf(workspace, change)) });
  return withBenchmarks(workspace, await withReaders(workspace, alone));
}

async function factsOf(workspace: Workspace, change: ComparedChange): Promise<NatureFacts> {
  const { path, role } = change;
  if (!keepsItsMode(change)) return {};
  if (!listsDependencies(path) && !languageOf(path)) {
    if (role === 'test' && isUsualDocument(path)) return ofTestedDocument(workspace, change);
    return isDocument(change) ? { nature: 'document' } : {};
  }

  const before = (await textOf(workspace, change.before)) ?? null;
  const after = (await textOf(workspace, change.after)) ?? null;
  if (listsDependencies(path)) {
    const isOnlyThat = await changesOnlyDependencies(path, { before, after });
    // Among the tests, such a file is a fixture.
    return isOnlyThat && !change.testPath ? { nature: 'dependencies' } : {};
  }
  if (before === null || after === null) return {};

  const difference = await compareCode(path, before, after);
  if (difference.type === 'comments' || difference.type === 'examples') {
    return { nature: difference.type };
  }
  const facts: NatureFacts = difference.type === 'code' ? { firstCodeLine: difference.line } : {};
  if (difference.type === 'code' && difference.isForLinters) facts.isForLinters = true;
  if (role === 'support' && (await leftTheSource(path, before, after))) facts.wasSource = true;
  return facts;
}

/** A runner has reported the examples of this document as tests. */
async function ofTestedDocument(workspace: Workspace, change: FileChange): Promise<NatureFacts> {
  const before = exampleLinesOfDocument((await textOf(workspace, change.before)) ?? '');
  const after = exampleLinesOfDocument((await textOf(workspace, change.after)) ?? '');
  return { nature: isDeepStrictEqual(before, after) ? 'document' : 'examples' };
}

async function leftTheSource(path: string, before: string, after: string): Promise<boolean> {
  if ((await roleOf(path, { before, after })) !== 'support') return false;
  return (await roleOf(path, { before, after: before })) !== 'support';
}

/** A link or a new permission changes what happens, whatever the text says. */
function keepsItsMode({ before, after }: FileChange): boolean {
  if (before && after) return before.mode === after.mode && after.mode !== 'link';
  return (before ?? after)?.mode === 'file';
}

/** Among the tests, Markdown is mostly their input or their expected output. */
function isDocument({ path, role }: ComparedChange): boolean {
  if (role === 'source') return isNamedLikeDocument(path);
  const isInTestsRoot = /(^|\/)(tests?|__tests__|spec)$/.test(posix.dirname(path));
  return role === 'support' && isInTestsRoot && isUsualDocument(path);
}

/** Beside changed code, it decides nothing whether the source loads a file of the test side. */
async function withReaders(
  workspace: Workspace,
  changes: ComparedChange[],
): Promise<ComparedChange[]> {
  const changesCode = changes.some(({ inSource, nature }) => inSource && nature === undefined);
  const isTestSide = ({ inTests, role, nature }: ComparedChange): boolean =>
    inTests && role !== 'mixed' && nature === undefined;
  const tests = changesCode ? [] : changes.filter(isTestSide);
  const documents = changes.filter(({ nature }) => nature === 'document');
  const targets = [...documents, ...tests].map(({ path }) => path);
  const loaders = await findLoaders(workspace, targets);
  const commented = changes.filter(({ inSource, nature }) => inSource && nature === 'comments');
  const docstringReaders = await findDocstringReaders(workspace, changesCode ? [] : commented);
  const testTexts: string[] = [];
  if (documents.length > 0) {
    for (const { after } of tests) testTexts.push((await textOf(workspace, after)) ?? '');
  }

  return changes.map((change) => {
    const loadedBy = loaders.get(change.path);
    if (loadedBy !== undefined) return { ...change, nature: undefined, loadedBy };
    const docstringReadBy = docstringReaders.get(change.path);
    if (docstringReadBy !== undefined) return { ...change, nature: undefined, docstringReadBy };
    if (change.nature !== 'document') return change;
    const name = posix.basename(change.path);
    return testTexts.some((text) => text.includes(name))
      ? { ...change, isReadByTests: true }
      : change;
  });
}
