// What the benchmarks share: figures, clocks, and the command line against a scripted model with no delay.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders';
import { TASK } from '../support/sample-project';

/** `value` should be at most `target`, and at least `least`. `basis` gives the times behind a ratio. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  target?: number;
  least?: number;
  basis?: string;
}

export const median = (values) =>
  values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];
export const gaps = (times) => times.slice(1).map((time, index) => time - times[index]);
export const duration = (ms) =>
  ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;

export function ratio(name, ours, baseline, target): Figure {
  return {
    name,
    value: ours / baseline,
    unit: '×',
    target,
    basis: `${duration(ours)} against ${duration(baseline)}`,
  };
}

export async function timeOf(program, args, cwd) {
  const started = performance.now();
  const [status] = await once(spawn(program, args, { cwd, stdio: 'ignore' }), 'close');
  assert.equal(status, 0, `${program} ${args.join(' ')} failed`);
  return performance.now() - started;
}

/** A script whose steps note when each was asked for. */
export function clocked(steps) {
  const askedAt = [];
  const script = steps.map((step) => (request) => {
    askedAt.push(performance.now());
    return typeof step === 'function' ? step(request) : step;
  });
  return { script, askedAt };
}

/** Linux counts the parent's memory in a child's maxRSS, so its own figure is read where there is one. */
const MEMORY_PROBE = `const { existsSync, readFileSync, writeFileSync } = require('node:fs');
process.on('exit', () => {
  const own = existsSync('/proc/self/status') && /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1];
  writeFileSync(__dirname + '/peak', String(own || process.resourceUsage().maxRSS));
});`;

/** Times are in milliseconds since the launch. */
export async function timedFix(project, steps, flags = []) {
  const probe = tempFolder({ 'probe.cjs': MEMORY_PROBE });
  const { script, askedAt } = clocked(steps);
  const budgets = ['--max-turns', '1000', '--max-tool-calls', '1000', '--max-tokens', '1000000000'];
  const nodeArgs = ['--require', join(probe, 'probe.cjs')];
  const { ended, requests, launchedAt } = await project.spawnWithModel(
    script,
    ['fix', TASK, '--json', ...budgets, ...flags],
    { nodeArgs },
  );
  const { result } = await ended;
  return {
    result,
    requests,
    askedAt: askedAt.map((time) => time - launchedAt),
    endedAt: performance.now() - launchedAt,
    peakMiB: Number(readFileSync(join(probe, 'peak'), 'utf8')) / 1024,
  };
}
