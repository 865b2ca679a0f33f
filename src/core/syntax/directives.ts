// The comments and docstrings that a tool obeys, and that are therefore code.
import type { SyntaxNode } from './node';
import type { Language, ParsedSource } from './parse';

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'm');

const IN_ANY_LANGUAGE = String.raw`^#!|\b(NOSONAR|nosemgrep|nosec)\b|@generated\b|DO NOT EDIT`;
const DIRECTIVES: Record<Language, RegExp> = {
  javascript: anyOf(
    IN_ANY_LANGUAGE,
    String.raw`@ts-|@jsx|<reference|<amd-|@(no)?flow\b|\$Flow[A-Z]|@(jest|vitest)-environment|@vite-ignore`,
    String.raw`[@#]__[A-Z_]+__|\bwebpack[A-Z]\w+:|[#@] source(Mapping)?URL=|@ngInject|@internal\b`,
    String.raw`^\/[/*]\s*((eslint|oxlint|tslint|jshint|biome|prettier|deno-\w+)[-:]|(eslint|jshint)\s+[\w@/-]+\s*:)`,
    String.raw`^\/\*\s*(globals?|exported)\s|\b(istanbul|[cv]8) ignore|node:coverage`,
  ),
  python: anyOf(
    IN_ANY_LANGUAGE,
    String.raw`coding[:=]|#\s*(noqa|NOQA)\b|^# \/\/\/`,
    String.raw`#\s*(type|pragma|pylint|mypy|pyright|pytype|ty|ruff|flake8|fmt|yapf|isort|cython|distutils):`,
  ),
  go: anyOf(
    IN_ANY_LANGUAGE,
    String.raw`^\/\/([a-z0-9]+:[a-z0-9]|(export|extern|line|sys) |\s*nolint\b|\s*\+[a-z])`,
  ),
  rust: anyOf(IN_ANY_LANGUAGE, String.raw`^\/\/[@~]|\bcbindgen:`),
  java: anyOf(IN_ANY_LANGUAGE, String.raw`\b(NOPMD|CHECKSTYLE|noinspection)\b|@formatter:`),
};
/** These silence a report, and change nothing that is built or run. */
const SUPPRESSION = anyOf(
  String.raw`^(\/\/|\/\*|#)\s*(nolint|noqa|NOQA|#?nosec|NOSONAR|nosemgrep|NOPMD|lint:ignore|@ts-(ignore|expect-error))\b`,
  String.raw`^\/[/*]\s*((eslint|oxlint|tslint|biome|prettier|deno-lint)[-:]|(istanbul|[cv]8) ignore)`,
  String.raw`^#\s*(type: ignore|pragma: no|(pylint|mypy|pyright|ruff|flake8|fmt|isort):)`,
);
/** Under `@ts-check`, the compiler reads these tags. */
const TYPE_TAG = /@(type|typedef|param|returns?|template|satisfies|callback|import)\b/;
const GO_EXAMPLE_OUTPUT = /^\/\/\s*(unordered )?output:/i;
/** With these, a program behaves as its documentation says. */
const READS_ITS_DOCUMENTATION = /\b(__doc__|getdoc|ply|sly|displaydoc)\b/;
const RUST_DOC_COMMENT = /^\/(\/[/!]|\*[*!])/;

/** Those of a file's comments and docstrings that a compiler, a linter or the program reads. */
export function directivesAmong(
  prose: SyntaxNode[],
  { language, root }: ParsedSource,
): SyntaxNode[] {
  const checksTypes = prose.some(({ text }) => text.includes('@ts-check'));
  const readsDocumentation = root
    .descendants('identifier')
    .some(({ text }) => READS_ITS_DOCUMENTATION.test(text));
  const blocks = language === 'go' ? [...cgoPreambles(root), ...exampleOutputs(prose)] : [];

  function isDirective(node: SyntaxNode): boolean {
    const isDocumentation = !node.isComment || RUST_DOC_COMMENT.test(node.text);
    if (isDocumentation && readsDocumentation) return true;
    if (!node.isComment) return false;
    return DIRECTIVES[language].test(node.text) || (checksTypes && TYPE_TAG.test(node.text));
  }
  return [...blocks, ...prose.filter(isDirective)];
}

export function isSuppression({ isComment, text }: SyntaxNode): boolean {
  return isComment && !text.trim().includes('\n') && SUPPRESSION.test(text);
}

/** The comments before `import "C"` are compiled as C. */
function cgoPreambles(root: SyntaxNode): SyntaxNode[] {
  const imports = root.descendants('import_spec').filter(({ text }) => text === '"C"');
  return imports.flatMap((spec) => {
    const declaration = spec.closest('import_declaration') ?? spec;
    return [...commentsBefore(declaration), ...commentsBefore(spec)];
  });
}

function commentsBefore(node: SyntaxNode): SyntaxNode[] {
  const earlier = (node.parent?.children ?? []).filter(({ end }) => end <= node.start);
  return earlier.slice(earlier.findLastIndex((each) => each.isNamed && !each.isComment) + 1);
}

/** `go test` compares what an example prints with the rest of its function's comments. */
function exampleOutputs(comments: SyntaxNode[]): SyntaxNode[] {
  return comments
    .filter(({ text }) => GO_EXAMPLE_OUTPUT.test(text))
    .flatMap((first) => {
      const end = first.closest('function_declaration')?.end ?? first.end;
      return comments.filter(({ start }) => first.start <= start && start < end);
    });
}
