import type { TestReport, TestSelection } from '../domain/tests';
import type { Executor, ProcessResult } from '../process';

export interface FoundCommand {
  command: string;
  /** The file that told us, relative to the root. */
  foundIn: string;
}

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
  executor: Executor;
  timeoutMs: number;
  signal: AbortSignal;
  onOutput?: (delta: string) => void;
  /** Holds `hooks/`. */
  assetsDir: string;
  /** Private and lasting, one a workspace. */
  cacheDir: string;
  snapshot: string;
}

/** One program that the command starts, itself or behind package scripts, make and shell scripts. */
export interface Invocation {
  /** The first word's last part, without `.cmd` or `.exe`, after launchers (`env`, `npx`, `c8`, `uv run`...) are taken off. */
  program: string;
  /** Unquoted, and without redirections. */
  args: string[];
  /** Relative to the root; empty for the root. */
  folder: string;
  /** It stands in the pinned command itself, so `Launch.rewrite` reaches it. */
  direct: boolean;
}

export interface RunnerRequest extends TestRequest {
  /** Empty, this runner's own, and removed after the run. */
  reportDir: string;
  /** Those that this runner recognised, in order. */
  invocations: Invocation[];
  /** What the command would get without us. Add to it: do not drop what the user set. */
  env: Record<string, string | undefined>;
}

export interface RunnerResult {
  tests: TestReport['tests'];
  errors: TestReport['errors'];
  /** How many starts of the runner were seen, whole or not. Fewer than `invocations` is a gap, which the caller words. */
  starts: number;
  /** Why the report of a runner that started is not whole. */
  gap?: string;
  /** One sentence on what is not installed. The caller finds a program that the shell lacks by itself. */
  setupFault?: string;
  isolatesFiles: boolean;
}

/** What a runner adds to one run of the command, and how it reads the results. */
export interface RunnerSetup {
  env?: Record<string, string | undefined>;
  /** Folders to put first on PATH: a virtual environment, or a shim that reaches a program behind make. */
  path?: string[];
  /** New arguments for a `direct` invocation that this runner recognised. The caller quotes them. */
  rewrite?: (invocation: Invocation) => string[];
  onStdout?: (text: string) => void;
  onStderr?: (text: string) => void;
  /** Called however the command ended. A rejection becomes a gap. */
  read(result: ProcessResult): Promise<RunnerResult>;
}

export interface Runner {
  /** As shown to people: `pytest`, `go test`. */
  name: string;
  /** Its results count only where no other runner reported. */
  lastResort?: boolean;
  /** The command that a repository without a test script implies. Fast: it starts no process. */
  findCommand?(root: string): Promise<FoundCommand | undefined>;
  recognises(invocation: Invocation): boolean;
  /**
   * Also called with no `invocations` when the command starts a program that no runner recognises, or `junit` is set. A runner
   * that can report from behind any script, at no cost, still launches then, and the others return `undefined`.
   */
  launch(run: RunnerRequest): Promise<RunnerSetup | undefined>;
  /** Files, relative to the root, that this invocation or the runner's configuration loads to set tests up. They need not exist. */
  harnessFiles?(root: string, invocation: Invocation): Promise<string[]>;
}
