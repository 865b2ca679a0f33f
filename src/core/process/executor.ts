import { type ProcessRequest, type ProcessResult, runProcess } from './run';

/** The one way in which a project's code is started: its tests, its checks, a model's command. */
export interface Executor {
  /** Returns soon after the deadline at the latest, and never rejects. */
  run(request: ProcessRequest): Promise<ProcessResult>;
}

/** Runs with the user's own rights. */
export const directExecutor: Executor = { run: runProcess };
