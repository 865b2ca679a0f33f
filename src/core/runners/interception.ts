import { readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { findProgram } from '../process';
import { namesIn, readText } from '../project';
import { parseJsonAs } from '../util/json';
import type { RunnerSetup, RunnerRequest, RunnerResult } from './runner';
import { writeShim } from './shims';

/** One test command that a shim caught. A narrowed one is several steps, or none. */
export interface Capture {
  cwd: string;
  args: string[];
  output: string;
}

export type CaptureResult = Pick<RunnerResult, 'tests' | 'errors' | 'gap' | 'setupFault'>;

const LOG_MIB = 256;
const startSchema = z.object({
  cwd: z.string(),
  args: z.array(z.string()),
  steps: z.number(),
  exitCode: z.number().optional(),
});

interface Interception {
  program: string;
  /** Tells the hook how to narrow the run. */
  plan: object;
  parse(capture: Capture): Promise<CaptureResult>;
}

/**
 * Reads a toolchain that has no hooks of its own through a shim on PATH, hooks/<program>.hook.ts.
 * The shim adds our options and keeps the output, whatever the command does with it. `undefined`
 * without the real program, so that the shell says what is missing.
 */
export async function launchIntercepted(
  { reportDir, assetsDir, env }: RunnerRequest,
  interception: Interception,
): Promise<RunnerSetup | undefined> {
  const { program, plan } = interception;
  const realProgram = await findProgram(program, env);
  if (realProgram === undefined) return undefined;

  await writeFile(join(reportDir, 'plan.json'), JSON.stringify(plan));
  const shims = join(reportDir, 'bin');
  const hook = join(assetsDir, `hooks/${program}.cjs`);
  // In the editor, our own executable is Electron.
  const variables = { ELECTRON_RUN_AS_NODE: '1' };
  const command = [process.execPath, hook, reportDir, realProgram];
  const shimEnv = await writeShim(shims, program, command, variables);
  return { path: [shims], env: shimEnv, read: () => readStarts(reportDir, interception) };
}

async function readStarts(reportDir: string, interception: Interception): Promise<RunnerResult> {
  const starts = (await namesIn(reportDir)).filter((name) => name.endsWith('.start'));
  const stems = starts.map((name) => join(reportDir, basename(name, '.start')));
  const results = (await Promise.all(stems.map((stem) => readStart(stem, interception)))).flat();
  return {
    tests: results.flatMap(({ tests }) => tests),
    errors: results.flatMap(({ errors }) => errors),
    starts: starts.length,
    gap: results.find(({ gap }) => gap)?.gap,
    setupFault: results.find(({ setupFault }) => setupFault)?.setupFault,
    isolatesFiles: false,
  };
}

/** The hook leaves `<stem>.start`, and `<stem>.<step>.log` for each step. */
async function readStart(stem: string, interception: Interception): Promise<CaptureResult[]> {
  const gap = (why: string): CaptureResult => ({
    tests: [],
    errors: [],
    gap: `${interception.program} test ${why}.`,
  });
  const start = parseJsonAs(startSchema, await readText(`${stem}.start`));
  if (!start) return [gap('left no readable report')];

  const results: CaptureResult[] = [];
  for (let step = 0; step < start.steps; step += 1) {
    const log = `${stem}.${step}.log`;
    const size = (await stat(log).catch(() => undefined))?.size ?? 0;
    if (size > LOG_MIB * 1024 * 1024) {
      results.push(gap(`printed more than the limit of ${LOG_MIB} MiB`));
    } else if (size > 0) {
      results.push(await interception.parse({ ...start, output: await readFile(log, 'utf8') }));
    }
  }
  if (start.exitCode === undefined) return [gap('was stopped before its end'), ...results];
  if (start.exitCode === 0 || results.some(explainsFailure)) return results;
  return [...results, gap(`exited with status ${start.exitCode} although no test failed`)];
}

function explainsFailure({ tests, errors, gap }: CaptureResult): boolean {
  return gap !== undefined || errors.length > 0 || tests.some(({ failure }) => failure);
}
