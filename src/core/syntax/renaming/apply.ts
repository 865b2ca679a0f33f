// Writes the renaming into an original test file. Nothing else of the present file gets into it.
import { assertionsIn } from '../assertions';
import type { SyntaxNode } from '../node';
import { stringValue } from '../tokens';
import { redirectedImports } from './redirect';
import { isReference, refersAlike, type Renaming } from './references';
import { outermost, replacing, type Splice, spliced } from './splices';
import { pairedWords, type TestEdit, type TestVersion } from './test-edit';
import { renamedTitles } from './titles';
import { KEY, useOf, type Word } from './words';

/** Go's ways to fail a test. A method of the source may share such a name. */
const GO_FAILURES = new Set(['Error', 'Errorf', 'Fatal', 'Fatalf', 'Fail', 'FailNow']);
const GO_TEST_VALUES = new Set(['t.', 'tb.', 'b.']);

export function applyRenaming(edit: TestEdit, renaming: Renaming): string {
  const words = outermost([
    ...renamedReferences(edit, renaming),
    ...renamedNames(edit, renaming),
    ...renamedTitles(edit, renaming.names),
  ]);
  const imports = redirectedImports(edit, renaming, words);
  const { text } = edit.before;
  return spliced(text, { start: 0, end: text.length }, outermost([...imports, ...words]));
}

/** A use follows only if the present file has none like it left: `JSON.parse` stays as it is. */
function renamedNames(edit: TestEdit, { names }: Renaming): Splice[] {
  const [known, remaining] = [usesIn(edit.before), usesIn(edit.after)];
  const isMatcher = matcherTest(edit);
  return edit.before.words.flatMap((word) => {
    if (!word.isName || remaining.has(useOf(word))) return [];
    const name = names.get(word.text);
    if (!name || isMatcher(word) || (name.isParameter && word.qualifier !== KEY)) return [];
    // Else `result == LIMIT` could become `result == result`.
    const isTaken = known.has(useOf({ ...word, text: name.text }));
    return isTaken ? [] : [replacing(word.node, name.text)];
  });
}

function usesIn({ words }: TestVersion): Set<string> {
  return new Set(words.filter(({ isName }) => isName).map(useOf));
}

/** What an assertion demands is never renamed, whatever the source calls its own functions. */
function matcherTest({ before, language }: TestEdit): (word: Word) => boolean {
  const assertions = assertionsIn(before.root, language);
  const isWithin = (node: SyntaxNode, { start, end }: SyntaxNode): boolean =>
    node.start >= start && node.end <= end;
  return ({ node, text, qualifier }) => {
    if (language === 'go' && GO_FAILURES.has(text) && GO_TEST_VALUES.has(qualifier)) return true;
    return assertions.some(
      (assertion) =>
        assertion.matcher.split('.').includes(text) &&
        isWithin(node, assertion.node) &&
        !assertion.operands.flat().some((operand) => isWithin(node, operand)),
    );
  };
}

function renamedReferences(edit: TestEdit, renaming: Renaming): Splice[] {
  const isReferring = ({ node }: Word): boolean => isReference(node);
  const present = edit.after.words.filter(isReferring);
  const paired = new Map(pairedWords(edit, isReferring, isReferring));
  const hasMoved = edit.before.path !== edit.after.path;
  const known = new Set(edit.before.words.filter(isReferring).map(({ node }) => stringValue(node)));
  const fresh = present.filter(({ node }) => hasMoved || !known.has(stringValue(node)));

  return edit.before.words.filter(isReferring).flatMap((word) => {
    const stays = present.filter(({ node }) => stringValue(node) === stringValue(word.node));
    const inItsPlace = paired.get(word);
    const candidates = [...stays, ...(inItsPlace ? [inItsPlace] : []), ...fresh];
    const match = candidates.find(({ node }) => refersAlike(edit, word.node, node, renaming));
    return match && !stays.includes(match) ? [replacing(word.node, match.text)] : [];
  });
}
