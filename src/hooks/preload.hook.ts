// Loaded through NODE_OPTIONS into every Node process under a test command. It reports from whichever runner the process turns out to be.
import { isMainThread } from 'node:worker_threads';
import { watchAva } from './ava';
import { TestProcess } from './host';
import { watchJest } from './jest';
import { skipLinters } from './linters';
import { watchMocha } from './mocha';
import { watchNodeTest } from './node-test';
import type { HookSettings } from './protocol';
import { watchTap } from './tap';
import { watchTape } from './tape';
import { watchVitest } from './vitest';

export function start(settings: HookSettings): void {
  if (!isMainThread) return;
  const host = new TestProcess(settings);
  skipLinters(host);
  for (const watch of [
    watchJest,
    watchVitest,
    watchAva,
    watchTap,
    watchNodeTest,
    watchTape,
    watchMocha,
  ])
    watch(host);
}
