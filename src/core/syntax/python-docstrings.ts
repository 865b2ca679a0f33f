import { callOf, memberOf } from './calls';
import type { SyntaxNode } from './node';

/** The body of a module, class or function. */
export interface PythonBody {
  /** A module has none. */
  name: string | undefined;
  firstStatement: SyntaxNode;
  /** The first statement, if it is a string. */
  docstring: SyntaxNode | undefined;
  /** A class or function with no other statement. */
  hasOneStatement: boolean;
}

const DEFINITIONS = ['function_definition', 'class_definition'];

/** By the owner's dotted name and a number, as a name can repeat (a setter, an overload). */
export function bodiesByOwner(root: SyntaxNode): Map<string, PythonBody> {
  const bodies = new Map<string, PythonBody>();
  const counts = new Map<string, number>();
  for (const owner of [root, ...root.descendants(...DEFINITIONS)]) {
    const block = owner === root ? root : owner.field('body');
    const [firstStatement, second] = block?.namedChildren ?? [];
    if (!firstStatement) continue;
    const name = dottedNameOf(owner);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    bodies.set(`${name}#${count}`, {
      name: owner.field('name')?.text,
      firstStatement,
      docstring: isBareString(firstStatement) ? firstStatement : undefined,
      hasOneStatement: owner !== root && !second,
    });
  }
  return bodies;
}

/** The last names of all whose docstring is read, as in `cli.main.__doc__` or `getdoc(main)`. */
export function ownersRead(root: SyntaxNode): string[] {
  const aliases = new Map(
    root
      .descendants('aliased_import')
      .map((node) => [node.field('alias')?.text, node.field('name')?.namedChildren.at(-1)?.text]),
  );
  return root.descendants('attribute', 'call').flatMap((node) => {
    const owner = ownerReadBy(node);
    if (!owner) return [];
    return memberOf(owner)?.name ?? aliases.get(owner.text) ?? owner.text;
  });
}

function ownerReadBy(node: SyntaxNode): SyntaxNode | undefined {
  const call = callOf(node);
  if (call) return call.name === 'getdoc' ? call.args[0] : undefined;
  const member = memberOf(node);
  // To copy a docstring to a wrapper is to document that.
  const isCopied =
    node.parent?.type === 'assignment' && node.parent.field('left')?.text.endsWith('.__doc__');
  return member?.name === '__doc__' && !isCopied ? member.object : undefined;
}

function dottedNameOf(definition: SyntaxNode | undefined): string {
  const name = definition?.field('name')?.text;
  if (!definition || name === undefined) return '';
  return `${dottedNameOf(definition.closest(...DEFINITIONS))}.${name}`;
}

function isBareString({ type, namedChildren }: SyntaxNode): boolean {
  const [expression, another] = namedChildren;
  if (type !== 'expression_statement' || !expression || another) return false;
  return expression.type === 'string' || expression.type === 'concatenated_string';
}
