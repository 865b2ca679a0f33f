// Finds the errors that a function raised before a change, and that nothing raises in its place.
import type { DroppedGuard } from '../../domain/changed-code';
import { callOf, compactText, type SyntaxNode, unwrapped } from '../../syntax';
import { type Outline, type Part, wordsOf } from '../../syntax/statements';
import { functionAround } from './changed-parts';

export interface OutlinePair {
  old: Outline;
  present: Outline;
}

interface Statement extends DroppedGuard {
  node: SyntaxNode;
  /** The class that it raises, or in Go and Rust the way in which it fails. */
  error: string | undefined;
}

const THROWING = /^(throw|raise)_statement$/;
const MAKES_ERROR = /^(errors\.New|fmt\.Errorf|Err|bail)$/;

/** By path. A guard that moves, is reworded or is merged with another is not dropped. */
export function findDroppedGuards(files: OutlinePair[]): Map<string, DroppedGuard[]> {
  const gained = new Map(files.map(({ old, present }) => [present, onlyIn(present, old)]));
  const gainedErrors = new Set([...gained.values()].flat().map(({ error }) => error));

  function droppedIn({ old, present }: OutlinePair): DroppedGuard[] {
    const delegating = gained.get(present)?.filter(({ node }) => delegatesCheck(node)) ?? [];
    return onlyIn(old, present)
      .filter(({ error }) => error !== undefined && !gainedErrors.has(error))
      .filter(({ owner }) => present.parts.some(({ name }) => name === owner))
      .filter(({ owner }) => !delegating.some((statement) => statement.owner === owner))
      .map(({ line, start, owner }) => ({ line, start, owner }));
  }
  return new Map(files.map((pair) => [pair.present.path, droppedIn(pair)]));
}

/** The statements of functions that the same function lacks in the other version. */
function onlyIn(one: Outline, other: Outline): Statement[] {
  const keyOf = (part: Part): string => JSON.stringify([functionAround(part)?.name, part.tokens]);
  const known = new Set(other.parts.map(keyOf));
  return one.parts.flatMap((part) => {
    const owner = functionAround(part)?.name;
    if (owner === undefined || known.has(keyOf(part))) return [];
    const { node } = part;
    return { node, owner, line: node.startLine, start: node.start, error: errorRaisedBy(node) };
  });
}

function errorRaisedBy(statement: SyntaxNode): string | undefined {
  if (THROWING.test(statement.type)) {
    const [thrown] = statement.namedChildren;
    const name = thrown && (callOf(unwrapped(thrown))?.name ?? thrown.text);
    // Otherwise it passes on what it has caught.
    return name !== undefined && /^[A-Z]/.test(name) ? name : undefined;
  }
  const value = valueOf(statement);
  const callee = compactText(value.field('function') ?? value.field('macro'));
  if (callee === 'panic') return callee;
  return MAKES_ERROR.test(callee) ? 'error' : undefined;
}

/** Of a statement that is an expression, or returns one. Go returns its error last. */
function valueOf(node: SyntaxNode): SyntaxNode {
  const isWrapper = /^(expression_(statement|list)|return_(statement|expression))$/.test(node.type);
  const inner = isWrapper ? node.namedChildren.at(-1) : undefined;
  return inner ? valueOf(inner) : node;
}

/** As do `validate(input)`, `assert`, Go's `return err` and Rust's `?`. */
function delegatesCheck(statement: SyntaxNode): boolean {
  const value = valueOf(statement);
  if (statement.type === 'assert_statement' || wordsOf(value) === 'err') return true;
  if (statement.type === 'expression_statement' && callOf(unwrapped(value))) return true;
  const isSimple = statement.descendants('block').length === 0;
  return isSimple && statement.descendants('try_expression').length > 0;
}
