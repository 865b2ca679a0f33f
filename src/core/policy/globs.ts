import picomatch from 'picomatch';

type Matcher = (path: string) => boolean;

const MOST_CACHED = 500;
/** Matching takes exponential time in the stars of one name. With more, a glob is a plain path. */
const MOST_STARS = 6;
/** Web frameworks give files and folders names such as `[user-id].tsx` and `(shop)`. `[a-z]` is none. */
const ROUTE_NAME = /^(\[{1,2}(\.\.\.)?(?!(\w-\w)+[_-]*\])[\w=-]+\]{1,2}|\([\w-]+\))(\.|$)/;
const matchers = new Map<string, Matcher>();

/**
 * Whether a glob names that path or a folder above it.
 * Dot files count, and a `!glob` takes paths out again.
 */
export function matchesAny(path: string, globs: string[]): boolean {
  const isExclusion = (glob: string): boolean =>
    glob.startsWith('!') && !glob.startsWith('!(') && glob !== path;
  const inclusions = globs.filter((glob) => !isExclusion(glob));
  const exclusions = globs.filter(isExclusion).map((glob) => glob.slice(1));
  const matches = (glob: string): boolean => matcherFor(glob)(path);
  if (exclusions.some(matches)) return false;
  // Exclusions alone mean everything else.
  if (inclusions.length === 0) return exclusions.length > 0;
  return inclusions.some(matches);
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
  if (hasTooManyStars(glob)) return isLiteral;
  const pattern = glob.split('/').map(escapeRoute).join('/');
  // `src/*` is one level deep, but `packages/*/src` names folders.
  const endsInWildcard = /[*?]/.test(parts.at(-1) ?? '');
  const patterns = endsInWildcard ? [pattern] : [pattern, `${pattern}/**`];
  try {
    const isMatch = picomatch(patterns, { dot: true, nonegate: true, windows: false });
    return (path) => isLiteral(path) || isMatch(path);
  } catch {
    return isLiteral;
  }
}

function hasTooManyStars(glob: string): boolean {
  const starsIn = (name: string): number => name.match(/\*+/g)?.length ?? 0;
  return glob.split(/[/,]/).some((name) => starsIn(name) > MOST_STARS);
}

function escapeRoute(name: string): string {
  return ROUTE_NAME.test(name) ? name.replace(/[[\]()]/g, '\\$&') : name;
}
