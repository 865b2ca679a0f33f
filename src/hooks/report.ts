import fs from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import type { ReportRecord, Thrown } from '../core/runners/javascript/records';
import { folderNameOf, type HookSettings } from './protocol';

// Tests stub these, so take them before any test is loaded.
const { openSync, writeSync } = fs;
const { stringify } = JSON;
const TEXT_LIMIT = 8000;

/** One process's report, a record a line. `add` writes at once, so that an exit loses nothing. */
export class Report {
  readonly path: string;
  private readonly descriptor: number;

  constructor(settings: HookSettings, runner: string) {
    // Padded, so that the names sort by time.
    const time = process.hrtime.bigint().toString().padStart(20, '0');
    this.path = join(settings.reportsDir, folderNameOf(runner), `${time}-${process.pid}.jsonl`);
    this.descriptor = openSync(this.path, 'a');
  }

  add(record: ReportRecord): void {
    const line = Buffer.from(`${stringify(record)}\n`);
    let written = 0;
    while (written < line.length) written += writeSync(this.descriptor, line, written);
  }
}

/** Whether a runner has started under this test command. */
export function hasAnyReport({ reportsDir }: HookSettings): boolean {
  const folders = fs
    .readdirSync(reportsDir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory());
  return folders.some(({ name }) =>
    fs.readdirSync(join(reportsDir, name)).some((file) => file.endsWith('.jsonl')),
  );
}

/** Anything can be thrown, and reading it can throw again. */
export function describeThrown(thrown: unknown): Thrown {
  try {
    const isErrorLike = typeof thrown === 'object' && thrown !== null && 'message' in thrown;
    if (!isErrorLike) return { message: show(thrown) };
    const { name, message, stack } = thrown as Record<string, unknown>;
    const prefix = typeof name === 'string' ? `${name}: ` : '';
    return {
      message: (prefix + String(message)).slice(0, TEXT_LIMIT),
      stack: typeof stack === 'string' ? stack.slice(-TEXT_LIMIT) : undefined,
      ...comparedValues(thrown),
    };
  } catch {
    return { message: 'A value that cannot be shown was thrown.' };
  }
}

export function comparedValues(assertion: object): Pick<Thrown, 'actual' | 'expected'> {
  if (!('actual' in assertion || 'expected' in assertion)) return {};
  const { actual, expected } = assertion as Record<string, unknown>;
  return { actual: show(actual), expected: show(expected) };
}

function show(value: unknown): string {
  if (value instanceof Error) return `${value.name}: ${value.message}`.slice(0, TEXT_LIMIT);
  return inspect(value, { depth: 4, breakLength: Infinity }).slice(0, TEXT_LIMIT);
}

export interface Ending {
  code: number;
  /** The event loop ran dry: nobody called `process.exit`, and nothing crashed. */
  natural: boolean;
  /** The last exception that no `catch` took. */
  uncaught?: Thrown;
}

export function atExit(listener: (ending: Ending) => void): void {
  let natural = false;
  let uncaught: Thrown | undefined;
  process.on('beforeExit', () => {
    natural = true;
  });
  process.on('uncaughtExceptionMonitor', (error) => {
    uncaught = describeThrown(error);
  });
  // First, because some runners call process.exit again from a listener of their own.
  process.prependListener('exit', (code) => {
    listener({ code: Number(process.exitCode ?? code), natural, uncaught });
  });
}
