// Makes the ignored output of one version in a scratch copy.
import { lstat, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { comparisonOf } from '../checks';
import type { EvidenceRequest } from '../domain/evidence';
import type { SnapshotId } from '../domain/files';
import type { ProcessResult } from '../process';
import { expandCommand, filesBelow, isManifest, isTestPath, roleByName } from '../project';
import { forEachLimited } from '../util/concurrency';
import type { ScratchCopy, Workspace } from '../workspace';
import type { RunContext } from './run-context';

const NOT_WALKED = /(^|\/)(node_modules|\.venv|\.yarn)$/;
const LONG_AGO = new Date('2000-01-01');
const FROM_FIRST_WILDCARD = /[*?[{].*/;

/** The workspaces whose build has been seen to compile the tests. */
const compilingTests = new WeakSet<Workspace>();

/** For each workspace, the files that the build made at its latest base. */
const madeAtBase = new WeakMap<Workspace, { key: string; paths: ReadonlySet<string> }>();

/** Undefined until the base has been built. */
export function outputOfBase(
  run: RunContext,
  request: EvidenceRequest,
): ReadonlySet<string> | undefined {
  const made = madeAtBase.get(run.workspace);
  return made?.key === keyOfBase(run, request) ? made.paths : undefined;
}

function keyOfBase({ log }: RunContext, { build }: EvidenceRequest): string {
  return JSON.stringify([log.state.base, build]);
}

/** Equal for two runs whose build would make the same output. */
export async function outputKeyOf(run: RunContext, request: EvidenceRequest): Promise<string> {
  const { snapshot, build, environment, carry, sandbox } = request;
  const testsAreInputs = compilingTests.has(run.workspace);
  const inputs = testsAreInputs ? snapshot : await withOriginalTestFiles(run, snapshot);
  return JSON.stringify([inputs, testsAreInputs, build, environment, carry, sandbox]);
}

/** Only files of tests and their snapshots are put back: a build may read any other. */
function withOriginalTestFiles(
  { log, workspace }: RunContext,
  snapshot: SnapshotId,
): Promise<SnapshotId> {
  const changes = comparisonOf(log.state)?.changes ?? [];
  const tests = changes.filter(({ role }) => role === 'test' || role === 'snapshot');
  return workspace.derive(snapshot, new Map(tests.map(({ path, before }) => [path, before])));
}

interface BuildJob {
  request: EvidenceRequest;
  copy: ScratchCopy;
  start: () => Promise<ProcessResult>;
}

/** What it made is kept for the next run on the same source, where that is sure to be the same. */
export async function buildInCopy(run: RunContext, job: BuildJob): Promise<ProcessResult> {
  const { workspace } = run;
  const { request, copy } = job;
  // `make` and its kin must not take a carried file for up to date.
  await forEachLimited(copy.possibleOutput, (path) =>
    utimes(join(copy.root, path), LONG_AGO, LONG_AGO).catch(() => undefined),
  );
  const before = await stampsBelow(copy.root);
  const result = await job.start();
  if (result.exitCode !== 0) return result;

  const output: string[] = [];
  let rewroteSource = false;
  for (const [path, stamp] of await stampsBelow(copy.root)) {
    if (before.get(path) === stamp) continue;
    const version = await workspace.versionAt(request.snapshot, path);
    if (version === null) {
      output.push(path);
      continue;
    }
    const file = join(copy.root, path);
    const original = await workspace.load(version.hash).catch(() => undefined);
    if (original && (await holds(file, original))) continue;
    if (original && decidesTests(path)) await putBack(file, original, version.mode);
    else rewroteSource = true;
  }

  if (request.snapshot === run.log.state.base) {
    madeAtBase.set(workspace, { key: keyOfBase(run, request), paths: new Set(output) });
  }

  const keyLacksTests = !compilingTests.has(workspace);
  if (keyLacksTests && (await holdsTests(output, copy.root, request.command))) {
    compilingTests.add(workspace);
  } else if (!rewroteSource) {
    await copy.keepOutput();
  }
  return result;
}

/** After a build: whether it wrote a file that the copy had taken from the workspace. */
export async function hasRemadeCarriedFile({
  root,
  possibleOutput,
}: ScratchCopy): Promise<boolean> {
  for (const path of possibleOutput) {
    const stats = await lstat(join(root, path)).catch(() => undefined);
    if (stats && stats.mtimeMs !== LONG_AGO.getTime()) return true;
  }
  return false;
}

/** The build is on the source's side of a change, so it has no say in what the tests are. */
function decidesTests(path: string): boolean {
  return roleByName(path) !== 'source' || isManifest(path);
}

async function holds(file: string, bytes: Buffer): Promise<boolean> {
  const found = await readFile(file).catch(() => undefined);
  return found?.equals(bytes) ?? false;
}

async function putBack(file: string, bytes: Buffer, mode: string): Promise<void> {
  await rm(file, { force: true });
  await writeFile(file, bytes, { flag: 'wx', mode: mode === 'executable' ? 0o755 : 0o644 });
}

/** Some of it is named like a test, or the test command names it. */
async function holdsTests(output: string[], root: string, command: string): Promise<boolean> {
  const { stages } = await expandCommand(root, command);
  const named = stages.flatMap(({ folder, args }) => {
    const starts = args.map((word) => word.replace(FROM_FIRST_WILDCARD, ''));
    return starts.filter((start) => start !== '').map((start) => posix.join(folder, start));
  });
  return output.some((path) => isTestPath(path) || named.some((start) => path.startsWith(start)));
}

/** By path: a text that changes whenever the file is written. */
async function stampsBelow(root: string): Promise<Map<string, string>> {
  const stamps = new Map<string, string>();
  const paths = await filesBelow(root, (folder) => !NOT_WALKED.test(folder));
  await forEachLimited(paths, async (path) => {
    const stats = await lstat(join(root, path)).catch(() => undefined);
    if (stats) stamps.set(path, `${stats.ino} ${stats.size} ${stats.ctimeMs}`);
  });
  return stamps;
}
