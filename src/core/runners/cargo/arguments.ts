/** One target to build and run. */
export interface CargoTarget {
  kind: 'lib' | 'bin' | 'test' | 'doc';
  name: string;
  /** Parts of the names of the wanted tests. With none, all of its tests run. */
  filters: string[];
}

/** How a run is narrowed. Empty: it is not. */
export interface CargoPlan {
  targets?: CargoTarget[];
  filter?: string;
  showsOutput?: boolean;
}

const SHOW_OUTPUT = '--show-output';
const TAKES_VALUE =
  /^(-[pjFZC]|--(package|exclude|bin|example|test|bench|features|jobs|profile|target|target-dir|manifest-path|message-format|color|config|skip|test-threads|format|logfile))$/;
const PICKS_TARGETS = /^--(lib|doc|bins?|examples?|tests?|bench(es)?|all-targets)$/;
/** These would change the output that we read. */
const DROPPED =
  /^(-q|--quiet|-v+|--verbose|--message-format|--color|--no-fail-fast|--no-?capture|--format)$/;

const RUNS_NO_TESTS = ['--no-run', '--list', '--help', '-h'];
const OUR_OPTIONS = ['--no-fail-fast', '--message-format=json-render-diagnostics', '--color=never'];

/** An option with its value, or any other word alone. */
type Argument = string[];

/** `cargo [options] test [options] [-- harness options]` */
interface CargoTestCommand {
  head: Argument[];
  options: Argument[];
  harness: Argument[];
}

/** `undefined` for a command that runs no tests. */
export function parseCargoTest(args: string[]): CargoTestCommand | undefined {
  if (args.some((arg) => RUNS_NO_TESTS.includes(arg))) return undefined;
  const separator = args.includes('--') ? args.indexOf('--') : args.length;
  const ofCargo = grouped(args.slice(0, separator));
  const verbAt = ofCargo.findIndex(isOperand);
  const verb = ofCargo[verbAt]?.[0];
  if (verb !== 'test' && verb !== 't') return undefined;

  const isKept = (argument: Argument): boolean => !DROPPED.test(optionOf(argument));
  return {
    head: ofCargo.slice(0, verbAt + 1).filter(isKept),
    options: ofCargo.slice(verbAt + 1).filter(isKept),
    harness: grouped(args.slice(separator + 1)).filter(isKept),
  };
}

/** A narrowed run builds each target apart, so that a file that does not compile hides no other. */
export function cargoSteps(args: string[], plan: CargoPlan): string[][] | undefined {
  const { targets, filter, showsOutput } = plan;
  const command = parseCargoTest(args);
  if (!command) return undefined;
  const { head, options, harness } = command;
  // The harness runs what matches any filter, so one more would widen the user's.
  const hasOwnFilter =
    [...options, ...harness].some(isOperand) || harness.flat().includes('--exact');
  // The harness refuses an option that is given twice.
  const shown = showsOutput && !harness.flat().includes(SHOW_OUTPUT) ? [SHOW_OUTPUT] : [];
  const step = (chosen: Argument[], filters: string[]): string[] =>
    [...head, OUR_OPTIONS, ...chosen, '--', ...harness, shown, hasOwnFilter ? [] : filters].flat();
  if (!targets) return [step(options, filter ? [filter] : [])];

  const picks = options.filter((option) => PICKS_TARGETS.test(optionOf(option)));
  const others = options.filter((option) => !picks.includes(option));
  return targets
    .filter((target) => picks.length === 0 || picks.some((pick) => covers(pick, target)))
    .map((target) => step([...others, targetOption(target)], target.filters));
}

/** A package has one library, so the options for it and its doctests take no name. */
export function targetOption({ kind, name }: CargoTarget): Argument {
  return kind === 'lib' || kind === 'doc' ? [`--${kind}`] : [`--${kind}`, name];
}

function covers(pick: Argument, { kind, name }: CargoTarget): boolean {
  const option = optionOf(pick);
  if (option === '--tests' || option === '--all-targets') return kind !== 'doc';
  if (option === '--bin' || option === '--test') {
    const picked = valueOf(pick);
    return option === `--${kind}` && (picked === name || picked.includes('*'));
  }
  return option === `--${kind}` || option === `--${kind}s`;
}

function grouped(words: string[]): Argument[] {
  const groups: Argument[] = [];
  let at = 0;
  while (at < words.length) {
    const length = TAKES_VALUE.test(words[at] ?? '') ? 2 : 1;
    groups.push(words.slice(at, at + length));
    at += length;
  }
  return groups;
}

function optionOf([word = '']: Argument): string {
  return word.split('=')[0] ?? '';
}

function valueOf([word = '', value]: Argument): string {
  return value ?? word.slice(word.indexOf('=') + 1);
}

/** Neither an option nor a toolchain such as `+nightly`. */
function isOperand([word = '']: Argument): boolean {
  return !word.startsWith('-') && !word.startsWith('+');
}
