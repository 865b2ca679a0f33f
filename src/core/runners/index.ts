import type { TestReport } from '../domain/tests';
import { expandCommand, findCommand, type FoundCommand } from '../project';
import { RUNNERS } from './all-runners';
import { findHarnessFiles } from './harness-files';
import { runWith } from './run-tests';
import { runnersOf, type TestRequest } from './runner';

export type { TestRequest } from './runner';

export function findTestCommand(root: string): Promise<FoundCommand | undefined> {
  return findCommand(root, RUNNERS);
}

/** A fault of the project is in the report, never a rejection. */
export function runTests(request: TestRequest): Promise<TestReport> {
  return runWith(RUNNERS, request);
}

/** The command's scripts and Makefiles, and the runner's configuration and set-up files. */
export function harnessFiles(root: string, command: string): Promise<string[]> {
  return findHarnessFiles(root, command, RUNNERS);
}

/** Whether a run of the command can be stopped, and then be started again. */
export async function canBeInterrupted(root: string, command: string): Promise<boolean> {
  const { stages } = await expandCommand(root, command);
  return stages.every(
    (stage) => !runnersOf(stage, RUNNERS).some((runner) => runner.mustFinish?.(stage)),
  );
}
