import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { runProcess } from '../../../src/core/process/run';
import { listProcesses } from '../../../src/core/process/process-table';

export const describeOnPosix = process.platform === 'win32' ? describe.skip : describe;

export const run = (command, request = {}) =>
  runProcess({ command, cwd: tmpdir(), timeoutMs: 60_000, ...request });

export const isAlive = async (pid) =>
  (await listProcesses()).some((row) => row.pid === pid && !row.isZombie);

export const has = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

/** Mocha's own timeout ends a wait that is in vain. */
export async function until(condition) {
  while (!(await condition())) await sleep(25, undefined, { ref: false });
}

/** Cancels the command once it has printed a process id, and returns that id. */
export async function cancelOncePrinted(command) {
  const controller = new AbortController();
  const result = await run(command, {
    signal: controller.signal,
    onStdout: () => controller.abort(),
  });
  return { ...result, pid: parseInt(result.output) };
}
