// Loaded through NODE_OPTIONS into every Node process under a test command. It reports from
// whichever runner the process turns out to be.
import { isMainThread } from 'node:worker_threads';
import { watchAva } from './ava';
import { watchJest } from './jest';
import { skipLinters } from './linters';
import { watchMocha } from './mocha';
import { watchNodeTest } from './node-test';
import type { HookSettings } from './protocol';
import { watchTap } from './tap';
import { watchTape } from './tape';
import { TestProcess } from './test-process';
import { skipLateTypeCheck } from './type-checks';
import { ignoreTypeErrors } from './type-errors';
import { watchVitest } from './vitest';

/** In the order in which they may claim a process. */
const WATCHERS = [watchJest, watchVitest, watchAva, watchTap, watchNodeTest, watchTape, watchMocha];

export function start(settings: HookSettings): void {
  if (!isMainThread) return;
  const testProcess = new TestProcess(settings);
  skipLinters(testProcess);
  skipLateTypeCheck(testProcess);
  ignoreTypeErrors(testProcess);
  for (const watch of WATCHERS) watch(testProcess);
}
