import { SCRIPT_FILE } from './names';

const SCRIPT_RUNNER =
  /(?:require\(|from |import )\s*['"](?:node:test|tape|tap|ava|uvu|mocha|vitest|@jest\/globals|bun:test)['"]/;
const SCRIPT_TEST =
  /^[ \t]*(?:await )?(?:[\w$]+\.|require\([^)\n]*\)\.?)?(?:describe|it|test|suite|tape)(?:\.\w+)*\([ \t\r\n]*['"`]/m;
const PYTHON_TEST = /^(?:async )?def test|^class \w+\([\w., ]*TestCase\w*[,)]|^class Test\w*[:(]/m;
const PYTHON_TEST_METHOD = /^[ \t]*(?:async )?def test/m;
const RUST_TEST = /^#\[(?:\w+::)*(?:test|rstest|test_case)\b/m;
const JVM_TEST = /^[ \t]*(?:@(?:Test|ParameterizedTest|TestFactory)\b|\[(?:Test|Fact|Theory)\b)/m;
const TEST_LIBRARY = [
  SCRIPT_RUNNER,
  /(?:require\(|from )\s*['"](?:(?:node:)?assert(?:\/strict)?|chai|sinon|expect|nock|supertest|@testing-library\/[\w-]+)['"]/,
  /\b(?:jest|vi)\.(?:fn|mock|spyOn)\(|^[ \t]*expect\(/m,
  /^[ \t]*(?:import|from) (?:pytest|unittest)\b/m,
  /^[ \t]*(?:import )?"testing"/m,
  /^#!\[cfg\(test\)\]|^[ \t]*assert(?:_eq|_ne)?!/m,
];

const ASSERTION_PATCHES = [
  /require\(['"](?:node:)?assert(?:\/strict)?['"]\)(?:\.\w+)+ *= *[^= ]/,
  /(?<![.\w])assert(?:\.strict)?\.(?:ok|(?:deepS|s)trictEqual|(?:deepE|e)qual|throws|rejects|match) *= *[^= ]/,
  /\bglobal(?:This)?\.expect *= *[^= ]/,
  /\bTestCase\.(?:assert\w+|fail) *= *[^= ]/,
];

/** Code that replaces a runner's assertions decides what the tests check, wherever it stands. */
export function patchesAssertions(text: string): boolean {
  return ASSERTION_PATCHES.some((pattern) => pattern.test(text));
}

/** For a file whose name already hints at tests. */
export function declaresTests(path: string, text: string): boolean {
  if (SCRIPT_FILE.test(path)) return SCRIPT_TEST.test(text) || SCRIPT_RUNNER.test(text);
  if (path.endsWith('.py')) return PYTHON_TEST.test(text) && PYTHON_TEST_METHOD.test(text);
  if (path.endsWith('.rs')) return RUST_TEST.test(text);
  return JVM_TEST.test(text);
}

/** For a file with any name, so it takes more: the runner's import as well as a test. */
export function isPlainlyTests(path: string, text: string): boolean {
  if (SCRIPT_FILE.test(path))
    return (
      SCRIPT_RUNNER.test(text) &&
      SCRIPT_TEST.test(text) &&
      !/^export |\bmodule\.exports\b|import\.meta\.vitest/m.test(text)
    );
  if (path.endsWith('.py'))
    return (
      /^(?:import|from) (?:pytest|unittest)\b/m.test(text) &&
      declaresTests(path, text) &&
      !/__name__ *== *.__main__/.test(text)
    );
  if (path.endsWith('.rs'))
    return (
      /^#!\[cfg\(test\)\]/m.test(text) ||
      (RUST_TEST.test(text) && /^use super::\*/m.test(text) && !/^(pub|impl)\b/m.test(text))
    );
  // A document is never the fix, and its examples may be run as doctests.
  return /\.(md|rst|txt)$/.test(path) && /^[ \t]*>>> |^```rust/m.test(text);
}

export function usesTestLibrary(text: string): boolean {
  return TEST_LIBRARY.some((pattern) => pattern.test(text));
}

/** A Vite configuration is Vitest's too once it has a `test` block. */
export function configuresTests(path: string, text: string): boolean {
  return /(^|\/)vite\.config\.\w+$/.test(path) && /\btest['"]?\s*:/.test(text);
}
