import type { TestReport, TestSelection } from '../domain/tests';
import type { Executor, ProcessResult } from '../process';
import type { CommandFinder, Invocation } from '../project';
import type { Roots } from './failures';

export type Environment = Record<string, string | undefined>;

export interface TestRequest {
  /** Absolute: the workspace or a scratch copy. */
  root: string;
  /** Where the virtual environment and the installs live. */
  workspaceRoot: string;
  command: string;
  junit?: string;
  /** May name files that are absent, hold no tests or belong to another runner. */
  only?: TestSelection;
  /** Free text, a test's name or a file. It never reaches a shell unquoted. */
  filter?: string;
  /** A runner that keeps back what passing tests print is to show it. */
  showsOutput?: boolean;
  executor: Executor;
  timeoutMs: number;
  signal: AbortSignal;
  onOutput?: (delta: string) => void;
  /** Holds `hooks/`. */
  assetsDir: string;
  /** Private and lasting, one a workspace. */
  cacheDir: string;
}

export interface RunnerRequest extends TestRequest {
  /** Empty, this runner's own, and removed after the run. */
  reportDir: string;
  /** Those that this runner recognised, in order. */
  invocations: Invocation[];
  /** What the command would get without us. Add to it: do not drop what the user set. */
  env: Environment;
}

export interface RunnerResult {
  tests: TestReport['tests'];
  errors: TestReport['errors'];
  /** How many starts of the runner were seen. The caller reports a gap if some are missing. */
  starts: number;
  /** Why the report of a runner that started is not whole. */
  gap?: string;
  /** Test files whose process ended in the midst of its tests. Empty text: one that ran them all. */
  crashedIn?: string[];
  /** One sentence on what is not installed. The caller finds a missing program by itself. */
  setupFault?: string;
  /** No file could affect another. It is told for each run, since configuration can turn it off. */
  isolatesFiles: boolean;
}

export interface EnvironmentAdditions {
  env?: Environment;
  /** Folders to put first on PATH, such as a virtual environment or a shim's folder. */
  path?: string[];
}

/** What a runner adds to one run of the command, and how it reads the results. */
export interface RunnerSetup extends EnvironmentAdditions {
  onStdout?: (text: string) => void;
  /** Called however the command ended. A rejection becomes a gap. */
  read(result: ProcessResult): Promise<RunnerResult>;
}

/**
 * What several runners share, such as Node's preload. One of them can run files that use another,
 * so all are launched when the command starts any.
 */
export interface Platform {
  /** Called once a run. `reportsDir` holds each runner's `reportDir`. */
  setUp(request: TestRequest, reportsDir: string, env: Environment): Promise<EnvironmentAdditions>;
  /** One sentence on a dependency that the output misses, and that these folders declare. */
  missingDependency(root: string, folders: string[], output: string): Promise<string | undefined>;
  /** The errors of a build step that kept the runner from starting. */
  buildErrors(output: string, roots: Roots): TestReport['errors'];
  /** The project's files that the options of this invocation load before any test. */
  preloadedFiles(root: string, invocation: Invocation): Promise<string[]>;
}

export interface Runner extends CommandFinder {
  /** As shown to people: `pytest`, `go test`. */
  name: string;
  platform?: Platform;
  /** Its results count only where no other runner reported. */
  lastResort?: boolean;
  /** Once it has started, its results are the only ones that count. */
  overridesOthers?: boolean;
  /** Its own flags for watch mode, beside the usual ones such as `--watch`. */
  watchFlags?: string[];
  recognises(invocation: Invocation): boolean;
  /** Whether stopping this invocation would leave something in the way of the next. */
  mustFinish?(invocation: Invocation): boolean;
  /**
   * Also called with no `invocations` when the command starts a program that no runner recognises,
   * or `junit` is set. A runner that can report from behind any script, at no cost, still launches
   * then, and the others return `undefined`. It narrows to `only` or `filter` as far as it can.
   */
  launch(request: RunnerRequest): Promise<RunnerSetup | undefined>;
  /** The configuration and set-up files of this invocation, from the root. They need not exist. */
  harnessFiles?(root: string, invocation: Invocation): Promise<string[]>;
}

export function platformsOf(runners: Runner[]): Platform[] {
  return [...new Set(runners.flatMap(({ platform }) => platform ?? []))];
}

export function runnersOf(invocation: Invocation, runners: Runner[]): Runner[] {
  return runners.filter((runner) => runner.recognises(invocation));
}
