import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { findProgram } from '../process';
import { namesIn } from '../project/folders';
import { readText } from '../project/project-files';
import { parseJson } from '../util/json';
import type { RunnerSetup, RunnerRequest, RunnerResult } from './runner';
import { writeShim } from './shims';

/** One test command that a stand-in caught. A narrowed one is several steps, or none. */
export interface Capture {
  cwd: string;
  args: string[];
  output: string;
}

export type CaptureResult = Pick<RunnerResult, 'tests' | 'errors' | 'gap' | 'setupFault'>;

const LOG_BYTES = 256 * 1024 * 1024;
const startSchema = z.object({
  cwd: z.string(),
  args: z.array(z.string()),
  steps: z.number(),
  exitCode: z.number().optional(),
});

/**
 * Reads a toolchain that has no hooks of its own through a stand-in on PATH (hooks/<program>.hook.ts), which adds our options and keeps
 * the output, whatever the command does with it. Without the real program the shell says what is missing.
 */
export async function launchIntercepted(
  run: RunnerRequest,
  program: string,
  plan: object,
  parse: (capture: Capture) => Promise<CaptureResult>,
): Promise<RunnerSetup | undefined> {
  const { reportDir, assetsDir } = run;
  const real = await findProgram(program, run.env);
  if (real === undefined) return undefined;
  await writeFile(join(reportDir, 'plan.json'), JSON.stringify(plan));
  // In the editor, our own executable is Electron.
  await writeShim(
    join(reportDir, 'bin'),
    program,
    [process.execPath, join(assetsDir, `hooks/${program}.cjs`), reportDir, real],
    { ELECTRON_RUN_AS_NODE: '1' },
  );
  return {
    path: [join(reportDir, 'bin')],
    async read() {
      const starts = (await namesIn(reportDir)).filter((name) => name.endsWith('.start'));
      const results = (
        await Promise.all(starts.map((name) => readStart(join(reportDir, name), program, parse)))
      ).flat();
      return {
        tests: results.flatMap(({ tests }) => tests),
        errors: results.flatMap(({ errors }) => errors),
        starts: starts.length,
        gap: results.find(({ gap }) => gap)?.gap,
        setupFault: results.find(({ setupFault }) => setupFault)?.setupFault,
        isolatesFiles: false,
      };
    },
  };
}

async function readStart(
  path: string,
  program: string,
  parse: (capture: Capture) => Promise<CaptureResult>,
): Promise<CaptureResult[]> {
  const cutShort = (why: string): CaptureResult => ({
    tests: [],
    errors: [],
    gap: `${program} test ${why}.`,
  });
  const start = startSchema.safeParse(parseJson(await readText(path))).data;
  if (!start) return [cutShort('left no readable report')];
  const results: CaptureResult[] = [];
  for (let step = 0; step < start.steps; step += 1) {
    const log = path.replace(/start$/, `${step}.log`);
    const size = (await stat(log).catch(() => undefined))?.size ?? 0;
    if (size > LOG_BYTES)
      results.push(cutShort(`printed more than the limit of ${LOG_BYTES >> 20} MiB`));
    else if (size > 0) results.push(await parse({ ...start, output: await readFile(log, 'utf8') }));
  }
  const explained = results.some(
    ({ tests, errors, gap }) =>
      gap !== undefined || errors.length > 0 || tests.some(({ failure }) => failure),
  );
  if (start.exitCode === undefined) return [cutShort('was stopped before its end'), ...results];
  return start.exitCode === 0 || explained
    ? results
    : [...results, cutShort(`exited with status ${start.exitCode} although no test failed`)];
}
