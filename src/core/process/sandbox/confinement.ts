/**
 * `read`: writes are refused. `discard`: writes are thrown away, or refused where that cannot be
 * done. `hidden`: what is there cannot be read.
 */
export type Access = 'read' | 'write' | 'discard' | 'hidden';

export interface PathRule {
  /** Absolute. A rule for a path that does not exist has no effect. */
  path: string;
  access: Access;
}

/** A rule whose path exists, and has no link in it. */
export interface ResolvedRule extends PathRule {
  isFolder: boolean;
}

/** What a process may reach. What no rule covers can be read, and cannot be written. */
export interface Confinement<Rule extends PathRule = PathRule> {
  /** The rule for the deeper path wins, and for the same path the later one. */
  rules: Rule[];
  hasNetwork: boolean;
  /** Cut off from the machine's other processes, and from their Unix sockets. */
  isIsolated: boolean;
  /** A lasting, writable folder that the process gets as its temporary one. */
  scratch?: string;
}

export function rulesFor(access: Access, paths: readonly string[]): PathRule[] {
  return paths.map((path) => ({ path, access }));
}

/** One rule for each path, in an order in which each overrides those before it. */
export function inOrderOfEffect<Rule extends PathRule>(rules: readonly Rule[]): Rule[] {
  const byPath = new Map(rules.map((rule) => [rule.path, rule]));
  return [...byPath.values()].sort((one, other) => one.path.length - other.path.length);
}
