/** One target to build and run, and the parts of names that pick the wanted tests out of it. No parts: all of them. */
export interface CargoTarget {
  kind: 'lib' | 'bin' | 'test' | 'doc';
  name: string;
  filters: string[];
}

/** How a run is narrowed. Empty: it is not. */
export interface CargoPlan {
  targets?: CargoTarget[];
  filter?: string;
}

const TAKES_VALUE =
  /^(-[pjFZC]|--(package|exclude|bin|example|test|bench|features|jobs|profile|target|target-dir|manifest-path|message-format|color|config|skip|test-threads|format|logfile))$/;
const PICKS_TARGETS = /^--(lib|doc|bins?|examples?|tests?|bench(es)?|all-targets)$/;
/** These would change the output that we read. */
const DROPPED =
  /^(-q|--quiet|-v+|--verbose|--message-format|--color|--no-fail-fast|--no-?capture|--format)$/;

/** Each option with its value, and each other word alone. */
function grouped(args: string[]): string[][] {
  const groups: string[][] = [];
  for (let at = 0; at < args.length; at += groups.at(-1)?.length ?? 1)
    groups.push(args.slice(at, at + (TAKES_VALUE.test(args[at] ?? '') ? 2 : 1)));
  return groups;
}

const optionOf = ([word = '']: string[]): string => word.split('=')[0] ?? '';
const valueOf = ([word = '', value]: string[]): string =>
  value ?? word.slice(word.indexOf('=') + 1);
const isWord = ([word = '']: string[]): boolean => !/^[-+]/.test(word);

/** The parts of `cargo [options] test [options] [-- harness options]`; `undefined` for a command that runs no tests. */
export function parseCargoTest(
  args: string[],
): { head: string[][]; options: string[][]; harness: string[][] } | undefined {
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const groups = grouped(args.slice(0, split));
  const at = groups.findIndex(isWord);
  if (
    !/^t(est)?$/.test(groups[at]?.[0] ?? '') ||
    args.some((arg) => /^(--no-run|--list|--help|-h)$/.test(arg))
  )
    return undefined;
  const kept = (list: string[][]): string[][] =>
    list.filter((group) => !DROPPED.test(optionOf(group)));
  return {
    head: kept(groups.slice(0, at + 1)),
    options: kept(groups.slice(at + 1)),
    harness: kept(grouped(args.slice(split + 1))),
  };
}

/** A narrowed run builds each target apart, so that one test file that does not compile hides no other. */
export function cargoSteps(args: string[], { targets, filter }: CargoPlan): string[][] | undefined {
  const command = parseCargoTest(args);
  if (!command) return undefined;
  const { head, options, harness } = command;
  // The harness runs what matches any filter, so one more would widen the user's.
  const canFilter = ![...options, ...harness].some(isWord) && !harness.flat().includes('--exact');
  const step = (chosen: string[][], filters: string[]): string[] =>
    [
      ...head,
      ['--no-fail-fast', '--message-format=json-render-diagnostics', '--color=never'],
      ...chosen,
      ['--'],
      ...harness,
      canFilter ? filters : [],
    ].flat();
  if (!targets) return [step(options, filter ? [filter] : [])];
  const picks = options.filter((group) => PICKS_TARGETS.test(optionOf(group)));
  const others = options.filter((group) => !picks.includes(group));
  return targets
    .filter((target) => picks.length === 0 || picks.some((pick) => covers(pick, target)))
    .map(({ kind, name, filters }) =>
      step(
        [...others, kind === 'lib' || kind === 'doc' ? [`--${kind}`] : [`--${kind}`, name]],
        filters,
      ),
    );
}

function covers(pick: string[], { kind, name }: CargoTarget): boolean {
  const option = optionOf(pick);
  if (option === '--tests' || option === '--all-targets') return kind !== 'doc';
  if (option === '--bin' || option === '--test')
    return option === `--${kind}` && (valueOf(pick) === name || valueOf(pick).includes('*'));
  return option === `--${kind}` || option === `--${kind}s`;
}
