import type { KindName } from '../domain/options';
import type * as z from 'zod';
import type { Stop } from '../domain/events';
import type { Gatherer, RunContext } from '../evidence';
import type { ShownLines } from './shown';

export interface Proposal {
  status: 'done' | 'blocked';
  summary: string;
  /** `answer`: the task was a question, so there is nothing to judge. Any other is a proposal. */
  kind?: 'answer' | KindName;
  confidence?: number;
  cannot_meet?: { check: string; reason: string }[];
}

export interface Brief {
  goal: string;
  output: string;
  boundaries: string;
}

/** What a tool may ask of the loop that called it. */
export interface ToolContext {
  run: RunContext;
  gatherer: Gatherer;
  callId: string;
  signal: AbortSignal;
  /** In characters. */
  outputLimit: number;
  /** Ends the run once this reply's calls have their results. */
  stop(stop: Stop): void;
  /** For work that does not count against the time budget. */
  offTheClock<Value>(work: () => Promise<Value>): Promise<Value>;
  delegate(brief: Brief): Promise<ToolResult>;
  propose(proposal: Proposal): Promise<ToolResult>;
}

/** A tool that fails with nothing changed throws a Refusal instead. */
export interface ToolResult {
  output: string;
  /** Where the output holds ids that only the model knows. */
  forUser?: string;
  status?: 'failed' | 'unknown';
  /** Tells a repeat of this result, where the output holds times. By default the output does. */
  repeatKey?: string;
  read?: { path: string; hash: string; shown?: ShownLines };
}

/**
 * `read` only looks at the project. `write` changes its files or the run's notes. `external` sets
 * something else going: a process, another model, the checks or the user.
 */
export type Effect = 'read' | 'write' | 'external';

/** `parallel` calls run side by side, `ordered` ones alone, and a `last` one after the rest. */
export type Timing = 'parallel' | 'ordered' | 'last';

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** For a tool that is not ours: its JSON Schema. Arguments reach such a tool as they were sent. */
  parameters?: Record<string, unknown>;
  effect: Effect;
  timing: Timing;
  /** False if a fresh call is no progress beside other calls that repeat. True by default. */
  countsAsWork?: boolean;
  /** Whether this run gets the tool. By default every run does. */
  isOffered?(run: RunContext): boolean;
  /** The model's account of the run, if a call's arguments give one. They may be malformed. */
  summaryIn?(json: string): string | undefined;
  run(input: Input, context: ToolContext): Promise<ToolResult>;
}

export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}
