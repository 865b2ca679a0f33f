import { cargoTest } from './cargo';
import { goTest } from './go';
import { junitXml } from './junit';
import { maven } from './maven';
import { pytest } from './pytest';
import type { Runner } from './runner';
import { unittest } from './unittest';

/** In the order in which they are asked for a repository's test command. A manifest says more than a stray test file, so unittest is last. */
export const OTHER_RUNNERS: Runner[] = [goTest, cargoTest, maven, pytest, unittest, junitXml];
