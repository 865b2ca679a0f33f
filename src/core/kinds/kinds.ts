import type { KindName } from '../domain/options';
import { dependencies } from './dependencies';
import { docs } from './docs';
import { feature } from './feature';
import { fix } from './fix';
import type { ChangeKind } from './kind';
import { refactor } from './refactor';
import { repair } from './repair';
import { tests } from './tests';

/** In the order in which `check` tries them. */
export const KINDS: readonly ChangeKind[] = [
  fix,
  feature,
  refactor,
  repair,
  tests,
  docs,
  dependencies,
];

/** For a task that names no kind. */
export const DEFAULT_KIND: ChangeKind = fix;

export function kindNamed(name: KindName | undefined): ChangeKind {
  return KINDS.find((kind) => kind.name === name) ?? DEFAULT_KIND;
}
