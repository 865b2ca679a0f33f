import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, readSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';

/** A stand-in for a program, started as `hook.cjs <folder> <real program> <arguments>`. */
export interface Interception<Plan> {
  /** The commands to run in place of a test command, or `undefined` for any other command. */
  steps(args: string[], plan: Plan): string[][] | undefined;
  /** Shows one line of output as the caller would expect to see it. */
  show(line: string, args: string[]): void;
  /** Whether a step that failed with this output only had nothing to run. */
  hadNothingToRun?(output: string, plan: Plan): boolean;
}

const POLL_MS = 100;

export async function intercept<Plan>(interception: Interception<Plan>): Promise<void> {
  const [folder = '', program = '', ...args] = process.argv.slice(2);
  delete process.env.ELECTRON_RUN_AS_NODE;
  const plan = JSON.parse(readFileSync(join(folder, 'plan.json'), 'utf8')) as Plan;
  const steps = interception.steps(args, plan);
  if (!steps) {
    process.exitCode = await run(program, args, 'inherit');
    return;
  }
  // What a test itself starts must reach the real program.
  removeFromPath(join(folder, 'bin'));

  const stem = join(folder, `${Date.now()}-${process.pid}`);
  const start = { cwd: process.cwd(), args, steps: steps.length };
  writeFileSync(`${stem}.start`, JSON.stringify(start));
  let exitCode = 0;
  for (const [index, step] of steps.entries()) {
    const log = `${stem}.${index}.log`;
    const code = await runLogged(program, step, log, (line) => interception.show(line, args));
    if (code === 0) continue;
    if (interception.hadNothingToRun?.(readFileSync(log, 'utf8'), plan)) writeFileSync(log, '');
    else exitCode ||= code;
  }
  writeFileSync(`${stem}.start`, JSON.stringify({ ...start, exitCode }));
  process.exitCode = exitCode;
}

function removeFromPath(folder: string): void {
  const entries = (process.env.PATH ?? '').split(delimiter);
  process.env.PATH = entries.filter((entry) => entry !== folder).join(delimiter);
}

/** Both streams go to one file, which keeps their order. Its lines are shown as they come. */
async function runLogged(
  program: string,
  args: string[],
  log: string,
  show: (line: string) => void,
): Promise<number> {
  const descriptor = openSync(log, 'a+');
  const decoder = new StringDecoder();
  const buffer = Buffer.alloc(64 * 1024);
  let position = 0;
  let unfinishedLine = '';
  function showNewLines(): void {
    for (;;) {
      const size = readSync(descriptor, buffer, 0, buffer.length, position);
      if (size === 0) return;
      position += size;
      const [first = '', ...rest] = decoder.write(buffer.subarray(0, size)).split('\n');
      const lines = [unfinishedLine + first, ...rest];
      unfinishedLine = lines.pop() ?? '';
      lines.forEach(show);
    }
  }

  const timer = setInterval(showNewLines, POLL_MS);
  const code = await run(program, args, descriptor);
  clearInterval(timer);
  showNewLines();
  if (unfinishedLine !== '') show(unfinishedLine);
  closeSync(descriptor);
  return code;
}

function run(program: string, args: string[], output: number | 'inherit'): Promise<number> {
  return new Promise((resolve) => {
    spawn(program, args, { stdio: ['inherit', output, output] })
      .on('error', (error) => {
        process.stderr.write(`${error.message}\n`);
        resolve(127);
      })
      .on('exit', (code) => resolve(code ?? 1));
  });
}
