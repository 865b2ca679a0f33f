// Patterns, for what has no syntax tree: documents, other languages and very large files.
import { languageOf } from '../../../syntax';
import type { TestSigns } from './types';

const TEST_ANNOTATION = /^[ \t]*(@(Test|ParameterizedTest|TestFactory)\b|\[(Test|Fact|Theory)\b)/m;
const TEST_CALL = /^[ \t]*(describe|it|test|suite)\(\s*['"`]/m;
const TEST_LIBRARY =
  /(require\(|from )\s*['"](node:test|(node:)?assert|tape?|ava|mocha|vitest|chai|sinon)['"]|^[ \t]*expect\(/m;
const DOCUMENT = /\.(md|rst|txt)$/;
const DOCUMENT_EXAMPLE = /^[ \t]*>>> |^```rust/m;
const ASSIGNMENT_TO_ASSERTION =
  /\b(assert['")\s]*\.[\w.\s]{1,40}|global(This)?\s*\.\s*expect\s*|TestCase\s*\.\s*\w+\s*)=[^=>]/;

export function unparsedSigns(path: string, text: string): TestSigns {
  return {
    declaresTests: (path.endsWith('.coffee') ? TEST_CALL : TEST_ANNOTATION).test(text),
    // A document is never the fix, and its examples may be run as doctests.
    isPlainlyTests: DOCUMENT.test(path) && DOCUMENT_EXAMPLE.test(text),
    usesTestLibrary: TEST_LIBRARY.test(text),
    patchesAssertions: mayPatchAssertions(path, text),
    hasTestKey: /\btest['"]?\s*:/.test(text),
  };
}

/** Code that the grammar cannot read is not harmless for that. */
export function mayPatchAssertions(path: string, code: string): boolean {
  const language = languageOf(path);
  const canPatch = language === 'javascript' || language === 'python';
  return canPatch && ASSIGNMENT_TO_ASSERTION.test(code);
}
