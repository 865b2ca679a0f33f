import { ava } from './ava';
import { cargoTest } from './cargo';
import { goTest } from './go';
import { jest } from './jest';
import { junitXml } from './junit';
import { maven } from './maven';
import { mocha } from './mocha';
import { nodeTest } from './node-test';
import { pytest } from './pytest';
import type { Runner } from './runner';
import { plainTap, tap } from './tap';
import { tape } from './tape';
import { unittest } from './unittest';
import { vitest } from './vitest';

/**
 * In the order in which they are asked for a repository's test command. A manifest says more than
 * a stray test file, so unittest is asked last.
 */
export const RUNNERS: Runner[] = [
  nodeTest,
  mocha,
  jest,
  vitest,
  ava,
  tape,
  tap,
  plainTap,
  goTest,
  cargoTest,
  maven,
  pytest,
  unittest,
  junitXml,
];
