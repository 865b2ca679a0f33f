/** What the text of a file says about its role. */
export interface TestSigns {
  /** Enough for a file whose name already hints at tests. */
  declaresTests: boolean;
  /** Enough for a file of any name: it has tests, and offers nothing to other code. */
  isPlainlyTests: boolean;
  usesTestLibrary: boolean;
  /** Code that replaces a runner's assertions decides what the tests check, wherever it stands. */
  patchesAssertions: boolean;
  /** An object in it has the key `test`, which makes a Vite configuration Vitest's too. */
  hasTestKey: boolean;
}
