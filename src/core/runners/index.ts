import type { TestReport } from '../domain/tests';
import { findCommand, type FoundCommand } from '../project';
import { RUNNERS } from './all-runners';
import { findHarnessFiles } from './harness-files';
import { runWith } from './run-tests';
import type { TestRequest } from './runner';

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
