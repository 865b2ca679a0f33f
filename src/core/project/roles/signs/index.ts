import { type Language, parseSource, stringValue, type SyntaxNode } from '../../../syntax';
import { javascriptSigns } from './javascript';
import { pythonSigns } from './python';
import { rustSigns } from './rust';
import type { TestSigns } from './types';
import { mayPatchAssertions, unparsedSigns } from './unparsed';

export type { TestSigns } from './types';

const NO_SIGNS: TestSigns = {
  declaresTests: false,
  isPlainlyTests: false,
  usesTestLibrary: false,
  patchesAssertions: false,
  hasTestKey: false,
};

const READERS: Record<Language, (root: SyntaxNode) => Partial<TestSigns>> = {
  javascript: javascriptSigns,
  python: pythonSigns,
  rust: rustSigns,
  go: goSigns,
  java: javaSigns,
};

const JAVA_TEST_ANNOTATION = /(^|\.)(Test|ParameterizedTest|TestFactory)$/;

export async function testSignsOf(path: string, text: string | null): Promise<TestSigns> {
  if (text === null) return NO_SIGNS;
  const parsed = await parseSource(path, text);
  if (parsed.status !== 'parsed') return unparsedSigns(path, text);
  const signs = { ...NO_SIGNS, ...READERS[parsed.language](parsed.root) };
  signs.patchesAssertions ||= parsed.errors.some((error) => mayPatchAssertions(path, error.text));
  return signs;
}

function goSigns(root: SyntaxNode): Partial<TestSigns> {
  const imports = root.descendants('import_spec').map((spec) => stringValue(spec.field('path')));
  return { usesTestLibrary: imports.includes('testing') };
}

function javaSigns(root: SyntaxNode): Partial<TestSigns> {
  const annotations = root.descendants('marker_annotation', 'annotation');
  const names = annotations.map((annotation) => annotation.field('name')?.text ?? '');
  return { declaresTests: names.some((name) => JAVA_TEST_ANNOTATION.test(name)) };
}
