// Adds a second opinion's tests to the project, as changes of the run that can be undone.
import { posix } from 'node:path';
import { opinionOf } from '../checks';
import { Refusal, UsageError } from '../domain/errors';
import { type FileChange, type FilePatch, sameVersion } from '../domain/files';
import type { AddedTests, Opinion } from '../domain/opinion';
import type { RunState } from '../domain/state';
import type { RunContext } from '../evidence';
import { namedEncoding, patchesOf } from '../tools';
import { readDocument, undefinedIfRefused } from './document';
import { merged } from './redo';
import { saveFirst, storeRewrite } from './restore';

type Plan = FileChange | 'present' | 'conflict';

/** Where a word can go into a test file's name, so that its runner still finds the file. */
const END_OF_STEM = /([._-](test|spec))?\.[^.]+$|$/;
const MOST_NAMES = 5;

export function opinionPatches(run: RunContext): Promise<FilePatch[]> {
  const files = opinionOf(run.log.state)?.files ?? [];
  return patchesOf(run.workspace, files, (path) => namedEncoding(run, path));
}

/** To be called under the lock. */
export async function addOpinionTests(run: RunContext): Promise<AddedTests> {
  const { log, workspace } = run;
  const files = filesOfOpinion(log.state);
  await saveFirst(
    run,
    files.map(({ path }) => path),
  );
  const result: AddedTests = { added: [], present: [], conflicts: [] };
  const changes: FileChange[] = [];
  for (const file of files) {
    const planning = file.before ? planMerge(run, file) : planNewFile(run, file);
    const plan = (await planning.catch(undefinedIfRefused)) ?? 'conflict';
    if (plan === 'present') result.present.push(file.path);
    else if (plan === 'conflict') result.conflicts.push(file.path);
    else changes.push(plan);
  }
  if (changes.length === 0) return result;

  try {
    const snapshot = await workspace.apply(changes);
    log.record({ type: 'changed', changes, snapshot, owner: 'run' });
  } catch (error) {
    throw error instanceof Refusal ? new UsageError(`${error.message} Try again.`) : error;
  }
  return { ...result, added: changes.map(({ path }) => path) };
}

function filesOfOpinion(state: RunState): Opinion['files'] {
  const files = opinionOf(state)?.files ?? [];
  if (files.length > 0) return files;
  throw new UsageError('This run has no tests from a second opinion.');
}

/** Both models may have thought of the same name. */
async function planNewFile(
  { workspace }: RunContext,
  { path, after, role }: Opinion['files'][number],
): Promise<Plan> {
  // Other files refer to a helper by its name, and a Java class is named like its file.
  const mayRename = role === 'test' && !path.endsWith('.java');
  for (let attempt = 1; attempt <= (mayRename ? MOST_NAMES : 1); attempt++) {
    const name = attempt === 1 ? path : numbered(path, attempt);
    const [blocked] = await workspace.blockedAmong([
      { path: name, exists: false, willExist: true },
    ]);
    const onDisk = await workspace.versionOnDisk(name);
    if (sameVersion(onDisk, after)) return 'present';
    if (!onDisk && !blocked) return { path: name, before: null, after };
  }
  return 'conflict';
}

export function numbered(path: string, number: number): string {
  const name = posix.basename(path).replace(END_OF_STEM, `_${number}$&`);
  return posix.join(posix.dirname(path), name);
}

/** Its hunks go into the file as it is now, unless the same lines have changed. */
async function planMerge(run: RunContext, { path, before, after }: FileChange): Promise<Plan> {
  const file = await readDocument(run.workspace, path);
  if (sameVersion(file.version, after)) return 'present';
  const wanted = await merged(run, { path, before: after, after: before }, file);
  if (!wanted || !file.version) return 'conflict';
  const change = await storeRewrite(run, { path, present: file.version, wanted });
  if (!change) return 'conflict';
  return sameVersion(change.before, change.after) ? 'present' : change;
}
