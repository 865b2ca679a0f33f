import type { SyntaxNode } from '../node';
import { around, type Dialect, type Insertion, type MarkLog, startOfBlock } from './dialect';

const BLOCK = /^(block|(expression|default|type|communication)_case)$/;
const FUNCTION = /^(function|method)_declaration$/;

export const go: Dialect = {
  runsHeaders: false,
  isNoCode: ({ type }) => type === 'empty_statement',
  isInlineTest: () => false,
  isBlock: ({ type }) => BLOCK.test(type),

  isDirective(comment) {
    // What stands before `import "C"` is C.
    const isPreamble = comment.parent?.children.some(({ text }) => text === 'import "C"') ?? false;
    return isPreamble || /^\/\/(go:(?!generate)|export |\s*\+build)/.test(comment.text);
  },

  isStatement(node) {
    const isListed = node.parent?.type === 'source_file' || node.parent?.type === 'statement_list';
    return (isListed && node.isNamed) || isElseIf(node);
  },

  functionName(node) {
    if (!FUNCTION.test(node.type) || !node.field('body')) return undefined;
    const receiver = node.field('receiver')?.descendants('type_identifier')[0]?.text;
    const name = node.field('name')?.text;
    return receiver ? `${receiver}.${name}` : name;
  },

  scopeName: () => undefined,

  spotOf(statement) {
    const { parent } = statement;
    if (parent?.type === 'source_file') return { how: 'load', node: parent };
    return { how: isElseIf(statement) ? 'around' : 'before', node: statement };
  },

  spotInside: (block) => ({ how: block.type === 'source_file' ? 'load' : 'inside', node: block }),

  mark({ how, node }, mark, { file }) {
    const call = `proofloopMark${file}(${mark});`;
    if (how === 'load') return [{ at: node.end, text: `\nfunc init() { ${call} }\n` }];
    if (how === 'around') return around(node, `{ ${call} `, ' }');
    return [{ at: how === 'inside' ? startOfBlock(node) : node.start, text: call }];
  },

  markSupport(root, log) {
    const clause = root.children.find(({ type }) => type === 'package_clause');
    const imports =
      '; import (proofloopOs "os"; proofloopFmt "fmt"; proofloopAtomic "sync/atomic")';
    return [
      { at: clause?.end ?? 0, text: imports },
      { at: root.end, text: helperFor(log) },
    ];
  },

  empty(definition) {
    const body = definition.field('body');
    if (!body || body.namedChildren.length === 0) return 'needless';
    return [...namedResults(definition), { at: startOfBlock(body), text: 'if true { return };' }];
  },

  emptySupport: () => [],
};

function isElseIf({ type, fieldName }: SyntaxNode): boolean {
  return type === 'if_statement' && fieldName === 'alternative';
}

/** Results with names start at their zero values, which a bare `return` gives. */
function namedResults(definition: SyntaxNode): Insertion[] {
  const result = definition.field('result');
  if (!result) return [];
  if (result.type !== 'parameter_list') return around(result, '(_ ', ')');
  const unnamed = result.namedChildren.filter((parameter) => !parameter.field('name'));
  return unnamed.map(({ start }) => ({ at: start, text: '_ ' }));
}

/** A test binary starts in the folder of its package, and that is the witness. */
function helperFor({ log, file, markCount }: MarkLog): string {
  return `
var proofloopSeen${file} [${markCount}]uint32
var proofloopFolder${file}, _ = proofloopOs.Getwd()
var proofloopProgram${file} = proofloopOs.Args[0]

func proofloopMark${file}(mark int) {
	seen := &proofloopSeen${file}[mark]
	if proofloopAtomic.LoadUint32(seen) != 0 || !proofloopAtomic.CompareAndSwapUint32(seen, 0, 1) {
		return
	}
	log, err := proofloopOs.OpenFile(${JSON.stringify(log)}, proofloopOs.O_WRONLY|proofloopOs.O_APPEND, 0)
	if err != nil {
		proofloopOs.Exit(70)
	}
	defer log.Close()
	proofloopFmt.Fprintf(log, "${file} %d %s\\t%s\\n", mark, proofloopFolder${file}, proofloopProgram${file})
}
`;
}
