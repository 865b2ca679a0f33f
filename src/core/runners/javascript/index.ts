import type { Runner } from '../runner';
import { ava } from '../ava';
import { jest } from '../jest';
import { mocha } from '../mocha';
import { nodeTest } from '../node-test';
import { plainTap, tap } from '../tap';
import { tape } from '../tape';
import { vitest } from '../vitest';

export const JAVASCRIPT_RUNNERS: Runner[] = [
  nodeTest,
  mocha,
  jest,
  vitest,
  ava,
  tape,
  tap,
  plainTap,
];
