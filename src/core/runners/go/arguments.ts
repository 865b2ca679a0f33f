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

const SWITCH =
  /^--?(test\.)?(a|n|v|x|c|i|json|race|msan|asan|cover|short|failfast|fullpath|benchmem|trimpath|work|linkshared|modcacherw|buildvcs|artifacts)$/;

/** The parts of `go [-C dir] test [flags] [packages] [flags]`; `undefined` for a command that runs no tests. */
export function parseGoTest(
  args: string[],
):
  | { folder: string; head: string[]; before: string[]; patterns: string[]; after: string[] }
  | undefined {
  const at = args[0] === '-C' ? 2 : Number(args[0]?.startsWith('-C=') ?? false);
  if (args[at] !== 'test' || args.some((arg) => /^--?(c|n|list|h|help)(=|$)/.test(arg)))
    return undefined;
  // -C must stay the first flag.
  const headLength =
    at + 1 + (args[at + 1] === '-C' ? 2 : Number(args[at + 1]?.startsWith('-C=') ?? false));
  const head = args.slice(0, headLength);
  let start = headLength;
  while (args[start]?.startsWith('-') && args[start] !== '-args')
    start += SWITCH.test(args[start] ?? '') || args[start]?.includes('=') ? 1 : 2;
  let end = start;
  while (end < args.length && !args[end]?.startsWith('-')) end += 1;
  const folder =
    head.find((_arg, index) => head[index - 1] === '-C') ??
    head.find((arg) => arg.startsWith('-C='))?.slice(3) ??
    '';
  return {
    folder,
    head,
    before: args.slice(headLength, start),
    patterns: args.slice(start, end),
    after: args.slice(end),
  };
}

/** Our flags come first, so that the user's own `-count` and `-run` win. `-count=1` keeps cached results out. */
export function goSteps(
  args: string[],
  cwd: string,
  { packages, run }: GoPlan,
): string[][] | undefined {
  const command = parseGoTest(args);
  if (!command) return undefined;
  const patterns = packages
    ? narrowed(command.patterns, resolve(cwd, command.folder), packages)
    : command.patterns;
  if (packages && patterns.length === 0) return [];
  const rest = [...command.before, ...patterns, ...command.after].filter(
    (arg) => !packages || !/^--?failfast$/.test(arg),
  );
  return [[...command.head, '-json', '-count=1', ...(run ? [`-run=${run}`] : []), ...rest]];
}

/** The wanted packages that the command would have tested, or its own patterns where only Go can tell. */
function narrowed(patterns: string[], cwd: string, packages: GoPackage[]): string[] {
  const given = patterns.length > 0 ? patterns : ['.'];
  const inNestedModule = packages.some(({ moduleFolder }) => moduleFolder.startsWith(cwd + sep));
  if (
    inNestedModule ||
    given.some((pattern) => /^(all|work|std)$|\.go$|\.\.\..|[^/]\.\.\.$/.test(pattern))
  )
    return given;
  return packages
    .filter((wanted) => given.some((pattern) => matches(pattern, cwd, wanted)))
    .map(({ importPath }) => importPath);
}

function matches(pattern: string, cwd: string, { folder, importPath }: GoPackage): boolean {
  const stem = pattern.replace(/\/\.\.\.$/, '');
  const isPath = /^\.\.?([\\/]|$)|^\/|^\w:/.test(stem);
  const [base, candidate] = isPath ? [resolve(cwd, stem), folder] : [stem, importPath];
  if (candidate === base) return true;
  return (
    stem !== pattern &&
    candidate.startsWith(base + (isPath ? sep : '/')) &&
    !/[\\/]([._]|(testdata|vendor)([\\/]|$))/.test(candidate.slice(base.length))
  );
}
