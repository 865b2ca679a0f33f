// The examples in documentation that a runner executes: Python's doctests, and Rust's.
import type { SyntaxNode } from './node';
import type { Language } from './parse';

const RUST_DOC_MARK = /^\s*(\/\/[/!]|\/\*[*!]|\*(?!\/))?/;
const RUST_DOC_COMMENT = /^\/(\/[/!]|\*[*!])/;
const FENCE = /^(?:`{3,}|~{3,})\s*(.*)$/;
const FENCED_BLOCK = /^[ \t]*(```|~~~)[^]*?^[ \t]*\1/gm;
/** The words after a fence with which rustdoc takes the example for Rust. */
export const RUST_FENCE_WORD =
  /^(|rust|ignore.*|should_panic|no_run|compile_fail|edition\d+|E\d+|test_harness|standalone_crate)$/;

/** Their lines, from a file's comments and docstrings in the order of the text. */
export function exampleLines(prose: SyntaxNode[], language: Language): string[] {
  if (language === 'rust') return rustExamples(prose);
  if (language !== 'python') return [];
  return prose.filter(({ isComment }) => !isComment).flatMap(pythonExamples);
}

/** The same for a document, in which a runner may execute any fenced block. */
export function exampleLinesOfDocument(document: string): string[] {
  const text = document.replaceAll('\r\n', '\n');
  return [...(text.match(FENCED_BLOCK) ?? []), ...pythonExamples({ text })];
}

/** An example runs from its prompt to the next blank line. */
function pythonExamples({ text }: { text: string }): string[] {
  return text.split(/\n\s*\n/).flatMap((paragraph) => {
    const start = paragraph.indexOf('>>>');
    if (start === -1) return [];
    const example = paragraph.slice(start).replace(/\s*("""|''')$/, '');
    return example.split('\n').map((line) => line.trim());
  });
}

function rustExamples(comments: SyntaxNode[]): string[] {
  const lines = comments
    .filter(({ text }) => RUST_DOC_COMMENT.test(text))
    .flatMap(({ text }) => text.trimEnd().split('\n'))
    .map((line) => line.replace(RUST_DOC_MARK, '').trim());
  const examples: string[] = [];
  let block: 'rust' | 'other' | undefined;
  for (const line of lines) {
    const info = FENCE.exec(line)?.[1];
    if (info !== undefined) block = block ? undefined : languageOfFence(info);
    if (block === 'rust') examples.push(line);
  }
  return examples;
}

function languageOfFence(info: string): 'rust' | 'other' {
  return info.split(/[,\s]+/).some((word) => RUST_FENCE_WORD.test(word)) ? 'rust' : 'other';
}
