import {
  calleeOf,
  chainOf,
  firstArgument,
  INLINE_MODULE,
  loadsModule,
  stepsOf,
} from './javascript-references';
import type { SyntaxNode } from './node';

/** Where the names of a file come from. Scopes are not told apart. */
export interface Bindings {
  /** Modules, and what modules export. */
  imported: Set<string>;
  /** Made with `new` from an imported class. A property is written as `this.queue`. */
  instances: Set<string>;
}

interface Assignment {
  target: SyntaxNode;
  value: SyntaxNode;
}

const NAME_TYPES = ['identifier', 'shorthand_property_identifier_pattern'];
const BINDING_TYPES = ['identifier', 'object_pattern'];

export function bindingsOf(root: SyntaxNode): Bindings {
  const assignments = assignmentsIn(root);
  const imported = importedNames(root, assignments);
  const instances = new Set<string>();
  for (const { target, value } of assignments) {
    const creation = stepsOf(value).find(({ type }) => type === 'new_expression');
    const [className = ''] = (creation && chainOf(calleeOf(creation))) ?? [];
    const name = chainOf(target)?.join('.');
    if (name && imported.has(className)) instances.add(name);
  }
  return { imported, instances };
}

function assignmentsIn(root: SyntaxNode): Assignment[] {
  return root.descendants('variable_declarator', 'assignment_expression').flatMap((node) => {
    const target = node.field('name') ?? node.field('left');
    const value = node.field('value') ?? node.field('right');
    return target && value ? [{ target, value }] : [];
  });
}

function importedNames(root: SyntaxNode, assignments: Assignment[]): Set<string> {
  const imported = new Set([INLINE_MODULE]);
  const bind = (node: SyntaxNode): void => {
    for (const name of node.descendants(...NAME_TYPES)) imported.add(name.text);
  };
  root.descendants('import_statement').forEach(bind);
  root.namedChildren.filter(isUnreadableImport).forEach(bind);

  const declarations = assignments.filter(({ target }) => BINDING_TYPES.includes(target.type));
  for (const { target, value } of declarations) {
    if (comesFromModule(value)) bind(target);
  }
  for (const { target, value } of declarations) {
    const [aliased = ''] = chainOf(value) ?? [];
    if (imported.has(aliased)) bind(target);
  }
  return imported;
}

/** Any name in an import that did not parse may be one that it binds. */
function isUnreadableImport(statement: SyntaxNode): boolean {
  if (!statement.hasError || statement.descendants('statement_block').length > 0) return false;
  return statement.descendants().some(({ text }) => text === 'import' || text === 'require');
}

/** `require('x')`, `require('x').y`, or a compiler's `interop(require('x'))`. */
function comesFromModule(value: SyntaxNode): boolean {
  return stepsOf(value).some((step) => {
    const wrapped = step.type === 'call_expression' ? firstArgument(step) : undefined;
    return loadsModule(step) || (wrapped !== undefined && loadsModule(wrapped));
  });
}
