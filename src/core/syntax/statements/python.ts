import type { SyntaxNode } from '../node';
import type { Dialect, Insertion, MarkLog } from './dialect';

const HELPER = '_proofloop_mark';
const COMPOUND =
  /^((if|for|while|try|with|match)_statement|(function|class|decorated)_definition)$/;
const STRING = /^(concatenated_)?string$/;
/** Python refuses `None` from these methods. */
const DEFAULTS = new Map(
  Object.entries({
    __bool__: 'False',
    __len__: '0',
    __hash__: '0',
    __int__: '0',
    __index__: '0',
    __float__: '0.0',
    __str__: "''",
    __repr__: "''",
    __format__: "''",
    __bytes__: "b''",
    __iter__: 'iter(())',
  }),
);
/** Each of these tools obeys its comment anywhere in a file. */
const WITHOUT_CHECKERS =
  '\n# flake8: noqa\n# ruff: noqa\n# pylint: skip-file\n# mypy: ignore-errors\n';

export const python: Dialect = {
  runsHeaders: true,
  isNoCode: isDocstring,
  isDirective: ({ text, startLine }) => startLine <= 2 && /^#!|coding[:=]/.test(text),
  isInlineTest: () => false,
  isBlock: ({ type, parent }) => type === 'block' && parent?.type !== 'match_statement',

  isStatement({ parent, isNamed, type }) {
    const isInBlock = parent?.type === 'module' || parent?.type === 'block';
    return isInBlock && isNamed && type !== 'case_clause' && type !== 'line_continuation';
  },

  functionName: (node) => nameOf(node, 'function_definition'),
  scopeName: (node) => nameOf(node, 'class_definition'),

  spotOf(statement) {
    if (isFutureImport(statement)) {
      return statement.parent && { how: 'load', node: statement.parent };
    }
    return { how: 'before', node: statement };
  },

  spotInside: (block) => ({ how: block.type === 'module' ? 'load' : 'inside', node: block }),

  mark({ how, node }, mark) {
    const call = `${HELPER}(${mark})`;
    if (how === 'before') return [before(node, call)];
    const first = firstCodeIn(node);
    if (first) return [before(first, call)];
    if (how === 'load') return [{ at: node.end, text: `\n${call}\n` }];
    // It ends the docstring's line, also where that is the end of the file.
    return [{ at: node.namedChildren.at(-1)?.end ?? node.end, text: `; ${call}`, closes: true }];
  },

  markSupport(root, log) {
    const first = firstCodeIn(root);
    const text = first ? helperFor(log) : `\n${helperFor(log)}`;
    return [{ at: first?.start ?? root.end, text }, ...withoutCheckers(root)];
  },

  empty(definition) {
    const body = definition.field('body');
    const first = body && firstCodeIn(body);
    if (!first || body.namedChildren.every(doesNothing)) return 'needless';
    const value = DEFAULTS.get(definition.field('name')?.text ?? '');
    return [before(first, value ? `return ${value}` : 'return')];
  },

  emptySupport: withoutCheckers,
};

function nameOf(node: SyntaxNode, type: string): string | undefined {
  return node.type === type ? node.field('name')?.text : undefined;
}

function isDocstring({ type, namedChildren }: SyntaxNode): boolean {
  const [value, another] = namedChildren;
  if (type !== 'expression_statement' || !value || another) return false;
  return STRING.test(value.type) && value.descendants('interpolation').length === 0;
}

function isFutureImport({ type }: SyntaxNode): boolean {
  return type === 'future_import_statement';
}

function doesNothing(statement: SyntaxNode): boolean {
  return isDocstring(statement) || statement.type === 'pass_statement' || statement.text === '...';
}

function firstCodeIn(block: SyntaxNode): SyntaxNode | undefined {
  return block.namedChildren.find((node) => !isDocstring(node) && !isFutureImport(node));
}

/** A compound statement has to start its line. */
function before(statement: SyntaxNode, code: string): Insertion {
  const separator = COMPOUND.test(statement.type) ? `\n${indentationOf(statement)}` : '; ';
  return { at: statement.start, text: code + separator };
}

function indentationOf(statement: SyntaxNode): string {
  const root = statement.closest('module') ?? statement;
  const earlier = root.text.slice(0, statement.start - root.start);
  return earlier.slice(earlier.lastIndexOf('\n') + 1);
}

function withoutCheckers(root: SyntaxNode): Insertion[] {
  return [{ at: root.end, text: WITHOUT_CHECKERS }];
}

/** It takes its functions at import, before a test can patch them. */
function helperFor({ log, file }: MarkLog): string {
  return `def ${HELPER}(os):
    seen, variables = {}, os.environ
    flags, start, write, close = os.O_WRONLY | os.O_APPEND, os.open, os.write, os.close
    def mark(number):
        test = variables.get("PYTEST_CURRENT_TEST", "").partition("::")[0]
        if (number, test) not in seen:
            log = start(${JSON.stringify(log)}, flags)
            write(log, ("${file} %d %s\\n" % (number, test)).encode("utf-8", "replace"))
            close(log)
            seen[number, test] = True
    return mark
${HELPER} = ${HELPER}(__import__("os"))
`;
}
