import picomatch from 'picomatch';

type Matcher = (path: string) => boolean;

const MOST_CACHED = 500;
/** Matching takes exponential time in the stars of one name, so a glob with more is read as a plain path. */
const MOST_STARS = 6;
const matchers = new Map<string, Matcher>();

/** Whether a glob names that path or a folder above it. Dot files count, and a `!glob` takes paths out again. */
export function matchesAny(path: string, globs: string[]): boolean {
  const isExclusion = (glob: string): boolean =>
    glob.startsWith('!') && !glob.startsWith('!(') && glob !== path;
  const inclusions = globs.filter((glob) => !isExclusion(glob));
  const exclusions = globs.filter(isExclusion).map((glob) => glob.slice(1));
  const matches = (glob: string): boolean => matcherFor(glob)(path);
  return (
    (inclusions.length > 0 ? inclusions.some(matches) : exclusions.length > 0) &&
    !exclusions.some(matches)
  );
}

function matcherFor(glob: string): Matcher {
  if (matchers.size >= MOST_CACHED) matchers.clear();
  const matcher = matchers.get(glob) ?? compile(glob);
  matchers.set(glob, matcher);
  return matcher;
}

function compile(written: string): Matcher {
  if (written === '') return () => false;
  const parts = written.split(process.platform === 'win32' ? /[\\/]/ : '/');
  const glob = parts.filter((part) => part !== '' && part !== '.').join('/');
  if (glob === '') return () => true;
  const isLiteral: Matcher = (path) => path === glob || path.startsWith(`${glob}/`);
  if (glob.split(/[/,]/).some((name) => name.split(/\*+/).length - 1 > MOST_STARS))
    return isLiteral;
  const pattern = glob.split('/').map(escapeRoute).join('/');
  // `src/*` is one level deep, but `packages/*/src` names folders.
  const patterns = /[*?]/.test(parts.at(-1) ?? '') ? [pattern] : [pattern, `${pattern}/**`];
  try {
    const isMatch = picomatch(patterns, { dot: true, nonegate: true, windows: false });
    return (path) => isLiteral(path) || isMatch(path);
  } catch {
    return isLiteral;
  }
}

/** Web frameworks give files and folders names such as `[id].tsx` and `(shop)`. Those are not patterns. */
function escapeRoute(name: string): string {
  return /^(\[{1,2}(\.\.\.)?\w+\]{1,2}|\([\w-]+\))(\.|$)/.test(name)
    ? name.replace(/[[\]()]/g, '\\$&')
    : name;
}
