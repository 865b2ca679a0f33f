// Edits of tests that notice nothing: new tests that run no code, and files that ask for no more
// than they did.
import type { Declaration } from '../domain/test-edits';
import { subtract } from '../util/lists';
import { STRENGTH, strengthOf } from './assertion-strength';
import { assertionsIn } from './assertions';
import { callOf } from './calls';
import type { SyntaxNode } from './node';
import { type ParsedSource, parseSource } from './parse';
import { declarationOf, type DeclaredTest, outlineTests } from './test-outline';
import { assertionCode, type ChangedText, literalsOf } from './test-pairs';
import { isString, tokensOf } from './tokens';

/** The tests that the change adds to this file, and that pass whatever the source does. */
export async function findHollowTests({
  path,
  before,
  after,
}: ChangedText): Promise<Declaration[]> {
  const testsIn = async (text: string | null): Promise<DeclaredTest[]> => {
    const parsed = await read(path, text);
    return parsed ? outlineTests(parsed).filter(isHollow) : [];
  };
  const now = await testsIn(after);
  if (now.length === 0) return [];
  const added = subtract(now, await testsIn(before), ({ name }) => name);
  return added.map((test) => declarationOf(path, test));
}

function isHollow({ node, body, assertions, marks }: DeclaredTest): boolean {
  // A fixture or a decorator may do the work.
  const parameters =
    body.parent?.type === 'function_definition' ? body.parent.field('parameters') : undefined;
  const takesFixture = parameters?.namedChildren.some(({ text }) => text !== 'self') ?? false;
  if (node.hasError || takesFixture || marks.some(({ type }) => type === 'decorator')) return false;

  const idle = assertions.filter(
    (assertion) =>
      assertion.operands.length > 0 &&
      strengthOf(assertion) === STRENGTH.none &&
      !assertion.operands.flat().some(holdsName),
  );
  const isInIdle = (token: SyntaxNode): boolean =>
    idle.some(({ node: { start, end } }) => start <= token.start && token.end <= end);
  return tokensOf(body).every(
    (token) => isInIdle(token) || isString(token) || /^([{};]|pass|\.\.\.|\s*)$/.test(token.text),
  );
}

function holdsName(node: SyntaxNode): boolean {
  return node.descendants().some(({ type }) => type.endsWith('identifier'));
}

/** Whether an edited file has no assertion and no value that it lacked, but for what it imports. */
export async function asksNothingNew({ path, before, after }: ChangedText): Promise<boolean> {
  const old = await read(path, before);
  const present = old && (await read(path, after));
  if (!old || !present) return false;
  return subtract(demandsOf(present), demandsOf(old), String).length === 0;
}

function demandsOf({ root, language }: ParsedSource): string[] {
  const imports = root
    .descendants()
    .filter(
      (node) =>
        /^import_(statement|declaration)$/.test(node.type) || callOf(node)?.name === 'require',
    );
  const values = subtract(literalsOf(root), imports.flatMap(literalsOf), String);
  return [...values, ...assertionsIn(root, language).map(assertionCode)];
}

async function read(path: string, text: string | null): Promise<ParsedSource | undefined> {
  const parsed = text === null ? undefined : await parseSource(path, text);
  return parsed?.status === 'parsed' ? parsed : undefined;
}
