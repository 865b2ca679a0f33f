// Python's version specifiers, as far as release numbers go. Poetry's `^` and `~` are read too.

const CLAUSE = /(===?|~=|!=|<=|>=|<|>|\^|~)?\s*v?(\d+(?:\.\d+)*)(\.\*)?[\w.+]*/g;
const ADDRESS_OR_PATH = /@|:\/\//;
const RELEASE = /^\d+(\.\d+)*/;

interface Clause {
  operator: string;
  release: number[];
  isPrefix: boolean;
}

/** `undefined` for an address or a path, which names no version. */
export function meetsSpecifier(version: string, specifier: string): boolean | undefined {
  if (ADDRESS_OR_PATH.test(specifier)) return undefined;
  const installed = numbersOf(RELEASE.exec(version)?.[0] ?? '');
  return specifier.split('||').some((alternative) =>
    [...alternative.matchAll(CLAUSE)].every(([, operator = '==', release = '', wildcard]) =>
      meets(installed, {
        operator,
        release: numbersOf(release),
        isPrefix: wildcard !== undefined,
      }),
    ),
  );
}

function meets(installed: number[], { operator, release, isPrefix }: Clause): boolean {
  const order = compare(installed, release);
  const sharesStart = (length: number): boolean =>
    compare(installed.slice(0, length), release.slice(0, length)) === 0;
  const isEqual = isPrefix ? sharesStart(release.length) : order === 0;
  switch (operator) {
    case '!=':
      return !isEqual;
    case '<':
      return order < 0;
    case '<=':
      return order <= 0;
    case '>':
      return order > 0;
    case '>=':
      return order >= 0;
    case '~=':
      return order >= 0 && sharesStart(release.length - 1);
    case '~':
      return order >= 0 && sharesStart(Math.min(release.length, 2));
    case '^':
      return order >= 0 && sharesStart(release.findIndex((part) => part > 0) + 1);
    default:
      return isEqual;
  }
}

function numbersOf(release: string): number[] {
  return release.split('.').map(Number);
}

function compare(one: number[], other: number[]): number {
  const longer = one.length > other.length ? one : other;
  const differences = longer.map((_, at) => (one[at] ?? 0) - (other[at] ?? 0));
  return differences.find((difference) => difference !== 0) ?? 0;
}
