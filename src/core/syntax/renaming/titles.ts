// A test that is named after what it tests follows the renaming: `TestClamp`, `test('clamp')`.
import { callOf } from '../calls';
import type { SyntaxNode } from '../node';
import { stringValue } from '../tokens';
import type { NewNames } from './names';
import { replacing, type Splice } from './splices';
import type { TestEdit } from './test-edit';
import type { Word } from './words';

const TITLED_CALLS = new Set(['test', 'it', 'describe', 'suite', 'context', 'Run']);
const DECLARATION_TYPE = /^(function|class|method)_(declaration|definition)$/;
const TEST_NAME = /^(test|example|benchmark)/i;

export function renamedTitles({ before, after }: TestEdit, names: NewNames): Splice[] {
  // A snapshot is stored under its test's title, and a runner writes one that it cannot find.
  const hasSnapshots = before.words.some(({ isName, text }) => isName && /snapshot/i.test(text));
  if (names.size === 0 || hasSnapshots) return [];
  const presentTitles = after.words.filter(isTitle);
  const staying = new Set(presentTitles.map(({ text }) => text));
  const renamed = letterRenamer(names);

  return before.words.filter(isTitle).flatMap((word) => {
    if (staying.has(word.text) || (word.isName && isUsedElsewhere(word, before.words))) return [];
    const wanted = renamed(word.text);
    const present = presentTitles.find(
      ({ isName, text }) => isName === word.isName && lettersOf(text) === wanted,
    );
    return present ? [replacing(word.node, present.text)] : [];
  });
}

function isTitle({ node, isName }: Word): boolean {
  return isName ? namesTest(node) : titlesTest(node);
}

function namesTest({ fieldName, parent, text }: SyntaxNode): boolean {
  if (fieldName !== 'name' || !parent) return false;
  return (
    parent.type === 'function_item' || (DECLARATION_TYPE.test(parent.type) && TEST_NAME.test(text))
  );
}

function titlesTest(node: SyntaxNode): boolean {
  const call = node.parent?.parent && callOf(node.parent.parent);
  return call?.args[0] === node && TITLED_CALLS.has(call.name) && stringValue(node) !== undefined;
}

function isUsedElsewhere(name: Word, words: Word[]): boolean {
  return words.some((word) => word !== name && word.text === name.text);
}

/** A title may spell a name in another case, or with other signs between its words. */
function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function letterRenamer(names: NewNames): (title: string) => string {
  const newLetters = new Map([...names].map(([from, to]) => [lettersOf(from), lettersOf(to.text)]));
  const longestFirst = [...newLetters.keys()].sort((one, other) => other.length - one.length);
  const oldNames = new RegExp(longestFirst.join('|'), 'g');
  return (title) => lettersOf(title).replace(oldNames, (found) => newLetters.get(found) ?? found);
}
