import { RUNNING_TEST_FILE, TOLD_WITNESS } from '../../../hooks/protocol';
import type { SyntaxNode } from '../node';
import { around, type Dialect, type Insertion, type MarkLog, startOfBlock } from './dialect';

const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;
const BLOCKS = new Set(['statement_block', 'switch_case', 'switch_default']);
const BRANCHING = /^(if|for|for_in|while|do|with)_statement$/;
const DECLARED_FUNCTION = /^((generator_)?function_declaration|method_definition)$/;
const FUNCTION_VALUE = /^(arrow_function|function_expression|generator_function)$/;
const ONLY_TYPES = /^((interface|type_alias|ambient)_declaration|function_signature)$/;
/** By the type of a node that holds a function: the field with its name. */
const NAME_FIELDS: Record<string, string> = {
  variable_declarator: 'name',
  pair: 'key',
  assignment_expression: 'left',
  field_definition: 'property',
  public_field_definition: 'name',
};
/** No type checker sees that this is true, so the code after it still counts as reachable. */
const ALWAYS = '[].length === 0';

export const javascript: Dialect = {
  runsHeaders: false,
  isNoCode: ({ type }) => type === 'empty_statement',
  isDirective: ({ text }) => /^\/[/*]+\s*@jsx/.test(text),
  isInlineTest: (node) =>
    node.type === 'if_statement' &&
    node.field('condition')?.text.replace(/\s/g, '') === '(import.meta.vitest)',
  isBlock: ({ type }) => BLOCKS.has(type),
  isStatement: (node) => isAmongStatements(node) || isLoneBranch(node),

  functionName(node) {
    if (DECLARED_FUNCTION.test(node.type)) return node.field('name')?.text;
    const { parent } = node;
    if (!parent || !FUNCTION_VALUE.test(node.type)) return undefined;
    if (parent.type === 'export_statement') return 'default';
    const field = NAME_FIELDS[parent.type];
    return field && parent.field(field)?.text.replace(/^(module\.)?exports\./, '');
  },

  scopeName: (node) =>
    /class(_declaration)?$/.test(node.type) ? node.field('name')?.text : undefined,

  spotOf(statement) {
    const { parent } = statement;
    if (!parent || isErased(statement) || statement.closest('ambient_declaration')) {
      return undefined;
    }
    if (parent.type === 'program') return { how: 'load', node: parent };
    if (isPrologue(statement)) return { how: 'inside', node: parent };
    return { how: isLoneBranch(statement) ? 'around' : 'before', node: statement };
  },

  isInlined: (statement) =>
    (statement.field('declaration') ?? statement).type === 'enum_declaration',

  spotInside(block) {
    if (block.closest('ambient_declaration')) return undefined;
    return { how: block.type === 'program' ? 'load' : 'inside', node: block };
  },

  mark({ how, node }, mark, log) {
    const call = `${helperOf(log)}(${mark})`;
    if (how === 'before') return [{ at: node.start, text: `${call};` }];
    if (how === 'around') return around(node, `{${call};`, '}');
    if (how === 'inside' && !BLOCKS.has(node.type)) return around(node, `(${call}, `, ')');
    return [{ at: afterPrologue(node), text: `;${call};` }];
  },

  markSupport: (root, log) => [
    ...withoutCheckers(root, log.path),
    { at: root.end, text: `\n// @ts-ignore\n${helperFor(log)}\n` },
  ],

  empty(definition, path) {
    const body = definition.field('body');
    if (!body) return 'needless';
    const nothing = TYPESCRIPT_FILE.test(path) ? 'undefined as never' : 'undefined';
    if (!BLOCKS.has(body.type)) return around(body, `(${ALWAYS} ? ${nothing} : (`, '))');

    // A constructor that returned before `super()` would throw.
    const superCall = body.namedChildren.find(callsSuper);
    const at = superCall?.end ?? afterPrologue(body);
    if (!body.namedChildren.some(({ start }) => start >= at)) return 'needless';
    return [{ at, text: `;if (${ALWAYS}) return ${nothing};` }];
  },

  emptySupport: withoutCheckers,
};

function isAmongStatements({ parent, isNamed, fieldName }: SyntaxNode): boolean {
  if (!parent || !isNamed || fieldName === 'value') return false;
  return parent.type === 'program' || BLOCKS.has(parent.type);
}

function isLoneBranch({ parent, isNamed, fieldName, type }: SyntaxNode): boolean {
  if (!parent || !isNamed || type === 'statement_block') return false;
  if (parent.type === 'else_clause') return true;
  return BRANCHING.test(parent.type) && (fieldName === 'body' || fieldName === 'consequence');
}

/** TypeScript leaves nothing of it, or writes its values where they are used. */
function isErased(statement: SyntaxNode): boolean {
  const node = statement.field('declaration') ?? statement;
  const [first, second] = node.children;
  if (node.type === 'enum_declaration') return first?.type === 'const';
  const isTypeTransfer = /^(import|export)_statement$/.test(node.type) && second?.type === 'type';
  return isTypeTransfer || ONLY_TYPES.test(node.type);
}

/** `'use strict'` and its kin count only while nothing comes before them. */
function isPrologue({ type, namedChildren }: SyntaxNode): boolean {
  if (type === 'hash_bang_line') return true;
  return type === 'expression_statement' && namedChildren[0]?.type === 'string';
}

function afterPrologue(block: SyntaxNode): number {
  const statements = block.namedChildren.filter(({ fieldName }) => fieldName !== 'value');
  const first = statements.find((statement) => !isPrologue(statement));
  if (block.type === 'program') return first?.start ?? block.end;
  return first?.start ?? statements.at(-1)?.end ?? startOfBlock(block);
}

function callsSuper({ namedChildren: [call] }: SyntaxNode): boolean {
  return call?.type === 'call_expression' && call.field('function')?.type === 'super';
}

function withoutCheckers(root: SyntaxNode, path: string): Insertion[] {
  const types = TYPESCRIPT_FILE.test(path) ? '// @ts-nocheck\n' : '';
  const [first] = root.children;
  if (first?.type === 'hash_bang_line') {
    return [{ at: first.end, text: `\n${types}/* eslint-disable */` }];
  }
  return [{ at: 0, text: `${types}/* eslint-disable */ ` }];
}

/** Scripts share one scope, so each file has its own. */
function helperOf({ file }: MarkLog): string {
  return `__proofloopMark${file}`;
}

/**
 * It imports nothing, so no bundler or module mock sees it. It is one line, under `@ts-ignore`, and
 * is hoisted. A `vm` context has no `process`, and gets the one of the code that made it.
 */
function helperFor(log: MarkLog): string {
  const name = helperOf(log);
  return [
    `function ${name}(mark) {`,
    `var self = ${name}, all = globalThis;`,
    `var told = all[Symbol.for('${RUNNING_TEST_FILE}')] || '';`,
    'if (self[mark] === told) return;',
    "var host = all.process || all.constructor.constructor('return process')();",
    "var files = host.getBuiltinModule ? host.getBuiltinModule('fs') : host.mainModule.require('fs');",
    "var jest = all[Symbol.for('$$jest-matchers-object')], vitest = all.__vitest_worker__;",
    'var witness = (vitest && vitest.filepath) || (jest && jest.state && jest.state.testPath) || host.argv[1];',
    `if (told) witness = '${TOLD_WITNESS}' + told;`,
    `var log = files.openSync(${JSON.stringify(log.log)}, 'a');`,
    `files.writeSync(log, '${log.file} ' + mark + ' ' + witness + '\\n');`,
    'files.closeSync(log);',
    'self[mark] = told;',
    '}',
  ].join(' ');
}
