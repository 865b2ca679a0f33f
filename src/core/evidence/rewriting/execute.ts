// Runs tests in a copy whose source is rewritten. The evidence stands for the present files.
import { mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { suiteOf } from '../../checks';
import type { MarkRun } from '../../domain/changed-code';
import { messageOf } from '../../domain/errors';
import type { FileVersion, SnapshotId } from '../../domain/files';
import type { TestReport } from '../../domain/tests';
import { removeAfterExit } from '../../process';
import { type Outline, outlineStatements, type Spot } from '../../syntax/statements';
import { executeInCopy } from '../execute';
import { type Job, reportWithoutTests } from '../run-command';
import { storeText, textOf } from '../texts';
import { type ReadChange, readChanges } from './changed-code';
import { parseMarkLog } from './mark-log';
import { spotAtLine, withEmptied, withMarks } from './rewrite';

/** An emptied function can make a loop endless. */
const SUITES_TO_WAIT = 10;
const LEAST_WAIT_MS = 30_000;

type Versions = Map<string, FileVersion | null>;

interface FileToMark {
  outline: Outline;
  text: string;
  version: FileVersion | null;
  spots: Map<number, Spot>;
}

export async function executeRewritten(job: Job): Promise<TestReport> {
  try {
    if (job.request.watched) return await runWatched(job);
    const { purpose, snapshot, changedSince = snapshot, changedUntil = snapshot } = job.request;
    if (purpose === 'old-data') return await runWith(job, await takenBack(job, changedSince));
    const changes = await readChanges(job.run.workspace, changedSince, changedUntil);
    if (purpose === 'lines') return await runMarked(job, changes.flatMap(fileToMark));
    return await runWith(job, await emptied(job, changes));
  } catch (error) {
    if (job.execution.signal.aborted) return reportWithoutTests({ ending: 'cancelled' });
    const gap = `The source could not be rewritten: ${messageOf(error)}`;
    return reportWithoutTests({ ending: 'setup-fault', gap });
  }
}

async function runWith({ run, request, execution }: Job, versions: Versions): Promise<TestReport> {
  const snapshot = await run.workspace.derive(request.snapshot, versions);
  const suiteMs = suiteOf(run.log.state)?.report.durationMs ?? 0;
  const timeoutMs = Math.max(LEAST_WAIT_MS, SUITES_TO_WAIT * suiteMs);
  return executeInCopy(run, { ...request, snapshot }, { timeoutMs, ...execution });
}

function fileToMark({ change, code }: ReadChange): FileToMark[] {
  if (!code || code.spots.length === 0) return [];
  return [{ ...code, version: change.after, spots: new Map(code.spots.entries()) }];
}

async function runMarked(job: Job, files: FileToMark[]): Promise<TestReport> {
  // The sandbox lets tests write to temporary folders.
  const folder = await mkdtemp(join(await realpath(tmpdir()), 'proofloop-marks-'));
  const cancelRemoval = removeAfterExit(folder);
  try {
    const log = join(folder, 'marks');
    await writeFile(log, '');
    const versions: Versions = new Map();
    for (const [number, file] of files.entries()) {
      const text = withMarks(file, file.spots, { log, file: number });
      versions.set(file.outline.path, await storeText(job.run.workspace, text, file.version));
    }
    const report = await runWith(job, versions);
    const marksRun = parseMarkLog(await readFile(log, 'utf8'), [...versions.keys()], report);
    return { ...report, marksRun };
  } finally {
    await rm(folder, { recursive: true, force: true }).then(cancelRemoval, () => undefined);
  }
}

/** A statement that takes no mark counts as reached, since nothing shows that it was not. */
async function runWatched(job: Job): Promise<TestReport> {
  const { workspace } = job.run;
  const { snapshot, watched = [] } = job.request;
  const files: FileToMark[] = [];
  const unmarked: MarkRun[] = [];
  for (const path of new Set(watched.map(({ file }) => file))) {
    const version = await workspace.versionAt(snapshot, path);
    const text = (await textOf(workspace, version)) ?? '';
    const outline = await outlineStatements(path, text);
    const spots = new Map<number, Spot>();
    for (const [mark, { file, line, start }] of watched.entries()) {
      if (file !== path) continue;
      const spot = outline && spotAtLine(outline, line, start);
      if (spot) spots.set(mark, spot);
      else unmarked.push({ file, mark });
    }
    if (outline && spots.size > 0) files.push({ outline, text, version, spots });
  }
  const report = await runMarked(job, files);
  return { ...report, marksRun: [...(report.marksRun ?? []), ...unmarked] };
}

async function emptied({ run }: Job, changes: ReadChange[]): Promise<Versions> {
  const versions: Versions = new Map();
  for (const { change, code } of changes) {
    if (!code) continue;
    const text = withEmptied(code, code.newFunctions);
    versions.set(change.path, await storeText(run.workspace, text, change.after));
  }
  return versions;
}

async function takenBack({ run, request }: Job, oldSource: SnapshotId): Promise<Versions> {
  const versions: Versions = new Map();
  for (const path of request.takenBack ?? []) {
    versions.set(path, await run.workspace.versionAt(oldSource, path));
  }
  return versions;
}
