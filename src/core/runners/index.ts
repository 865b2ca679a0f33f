import type { TestReport } from '../domain/tests';
import { findCommand } from '../project/commands/find-command';
import { findHarnessFiles } from './harness-files';
import { JAVASCRIPT_RUNNERS } from './javascript';
import { OTHER_RUNNERS } from './other-runners';
import { runWith } from './run-tests';
import type { FoundCommand, TestRequest } from './runner';

export { bumpedDependencies, readEnvironment } from '../project/environment';
export { blend, isTestPath, roleOf } from '../project/roles';
export type { FoundCommand, TestRequest } from './runner';

const RUNNERS = [...JAVASCRIPT_RUNNERS, ...OTHER_RUNNERS];

export function findTestCommand(root: string): Promise<FoundCommand | undefined> {
  return findCommand(root, RUNNERS);
}

/** A fault of the project is in the report, never a rejection. */
export function runTests(request: TestRequest): Promise<TestReport> {
  return runWith(RUNNERS, request);
}

/** Files that the command depends on to run tests: its scripts and Makefiles, the runner's configuration and set-up files. */
export function harnessFiles(root: string, command: string): Promise<string[]> {
  return findHarnessFiles(root, command, RUNNERS);
}
