import * as z from 'zod';
import type { RunOptions, SandboxMode } from './options';

export const sandboxStateSchema = z.object({
  /** `lifted`: there is a sandbox, but the user's own tests or checks pass only outside it. */
  status: z.enum(['on', 'off', 'unavailable', 'lifted']),
  /** Whole sentences, for people. */
  reason: z.string(),
});
export type SandboxState = z.infer<typeof sandboxStateSchema>;

/** How one run of tests, a build or a check is sandboxed. */
export const sandboxLevelSchema = z.enum(['auto', 'strict']);
export type SandboxLevel = z.infer<typeof sandboxLevelSchema>;

export interface SandboxResult {
  mode: SandboxMode;
  /** The tests and checks run in the sandbox. */
  active: boolean;
  /** Whole sentences, for people. */
  reason: string;
}

/** The part of a run's state that says how it is sandboxed. */
interface SandboxedRun {
  readonly options: Pick<RunOptions, 'sandbox'>;
  readonly sandbox?: SandboxState;
}

/** Undefined where the tests run with the user's own rights. */
export function sandboxLevelOf({ options, sandbox }: SandboxedRun): SandboxLevel | undefined {
  if (sandbox?.status !== 'on' || options.sandbox === 'off') return undefined;
  return options.sandbox;
}

export function sandboxResultOf(run: SandboxedRun): SandboxResult {
  return {
    mode: run.options.sandbox,
    active: sandboxLevelOf(run) !== undefined,
    reason: run.sandbox?.reason ?? 'No test of this run has run in a sandbox.',
  };
}
