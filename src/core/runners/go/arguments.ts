import { resolve, sep } from 'node:path';

export interface GoPackage {
  /** Absolute, like `moduleFolder`. */
  folder: string;
  moduleFolder: string;
  importPath: string;
}

/** How a run is narrowed. Empty: it is not. */
export interface GoPlan {
  packages?: GoPackage[];
  /** The value of `-run`. */
  run?: string;
}

/** `go [-C dir] test [flags] [packages] [flags]` */
interface GoTestCommand {
  /** The value of `-C`. */
  folder: string;
  /** The words up to `test`, and `-C`, which must stay the first flag. */
  head: string[];
  flagsBefore: string[];
  patterns: string[];
  flagsAfter: string[];
}

/** A flag that takes no value. */
const SWITCH =
  /^--?(test\.)?(a|n|v|x|c|i|json|race|msan|asan|cover|short|failfast|fullpath|benchmem|trimpath|work|linkshared|modcacherw|buildvcs|artifacts)$/;
const RUNS_NO_TESTS = /^--?(c|n|list|h|help)(=|$)/;
const FAIL_FAST = /^--?failfast$/;
/** A reserved name, a file, or a wildcard other than a closing `/...`. */
const ONLY_GO_CAN_MATCH = /^(all|work|std)$|\.go$|\.\.\..|[^/]\.\.\.$/;
const ANY_BELOW = /\/\.\.\.$/;
const FILE_PATH = /^\.\.?([\\/]|$)|^\/|^\w:/;
const SKIPPED_BY_WILDCARD = /[\\/]([._]|(testdata|vendor)([\\/]|$))/;

/** `undefined` for a command that runs no tests. */
export function parseGoTest(args: string[]): GoTestCommand | undefined {
  const before = folderFlagAt(args, 0);
  const verb = before?.length ?? 0;
  if (args[verb] !== 'test' || args.some((arg) => RUNS_NO_TESTS.test(arg))) return undefined;
  const after = folderFlagAt(args, verb + 1);
  const headLength = verb + 1 + (after?.length ?? 0);

  let start = headLength;
  while (args[start]?.startsWith('-') && args[start] !== '-args') {
    start += takesValue(args[start] ?? '') ? 2 : 1;
  }
  let end = start;
  while (end < args.length && !args[end]?.startsWith('-')) end += 1;
  return {
    folder: (before ?? after)?.folder ?? '',
    head: args.slice(0, headLength),
    flagsBefore: args.slice(headLength, start),
    patterns: args.slice(start, end),
    flagsAfter: args.slice(end),
  };
}

/** The `-C` flag at this index, and how many words it takes. */
function folderFlagAt(args: string[], at: number): { folder: string; length: number } | undefined {
  const word = args[at] ?? '';
  if (word === '-C') return { folder: args[at + 1] ?? '', length: 2 };
  if (word.startsWith('-C=')) return { folder: word.slice('-C='.length), length: 1 };
  return undefined;
}

function takesValue(flag: string): boolean {
  return !SWITCH.test(flag) && !flag.includes('=');
}

/** The commands to run in place of this one. `undefined` if it runs no tests. */
export function goSteps(
  args: string[],
  cwd: string,
  { packages, run }: GoPlan,
): string[][] | undefined {
  const command = parseGoTest(args);
  if (!command) return undefined;
  const { head, flagsBefore, flagsAfter } = command;
  // Our flags come first, so that the user's own win. `-count=1` keeps cached results out.
  const start = [...head, '-json', '-count=1'];
  if (run) start.push(`-run=${run}`);
  if (!packages) return [[...start, ...flagsBefore, ...command.patterns, ...flagsAfter]];

  const patterns = narrowed(command.patterns, resolve(cwd, command.folder), packages);
  if (patterns.length === 0) return [];
  const rest = [...flagsBefore, ...patterns, ...flagsAfter];
  return [[...start, ...rest.filter((arg) => !FAIL_FAST.test(arg))]];
}

/** The wanted packages that the command would test, or its own patterns if only Go can tell. */
function narrowed(patterns: string[], cwd: string, packages: GoPackage[]): string[] {
  const given = patterns.length > 0 ? patterns : ['.'];
  const inNestedModule = packages.some(({ moduleFolder }) => moduleFolder.startsWith(cwd + sep));
  if (inNestedModule || given.some((pattern) => ONLY_GO_CAN_MATCH.test(pattern))) return given;
  return packages
    .filter((wanted) => given.some((pattern) => matches(pattern, cwd, wanted)))
    .map(({ importPath }) => importPath);
}

function matches(pattern: string, cwd: string, { folder, importPath }: GoPackage): boolean {
  const stem = pattern.replace(ANY_BELOW, '');
  const isPath = FILE_PATH.test(stem);
  const base = isPath ? resolve(cwd, stem) : stem;
  const candidate = isPath ? folder : importPath;
  if (candidate === base) return true;

  const isBelow = candidate.startsWith(base + (isPath ? sep : '/'));
  const isSkipped = SKIPPED_BY_WILDCARD.test(candidate.slice(base.length));
  return ANY_BELOW.test(pattern) && isBelow && !isSkipped;
}
