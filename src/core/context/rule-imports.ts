const FENCE = /^\s*(`{3,}|~{3,})/;
const CODE_SPAN = /(`+)[^`]+\1/g;
/** A space in a path has a backslash before it. */
const MENTION = /(?<=^|[\s(])@((?:\\ |\S)+)/g;
const PUNCTUATION = '.,;:!?)*';
const LIKE_A_FILE = /^~\/|^\.|\.(mdc?|mdx|txt|rst|json|ya?ml|toml)$/i;

export interface Import {
  path: string;
  /** If not, and there is no such file, it is a person, a package or an alias: `@/lib`. */
  looksLikeFile: boolean;
}

/** Each `@path` of a Markdown text, outside its code. */
export function importsIn(text: string): Import[] {
  const mentions = proseOf(text).flatMap((line) => [...line.matchAll(MENTION)]);
  const paths = new Set(mentions.map(([, written = '']) => pathOf(written)));
  paths.delete('');
  return [...paths].map((path) => ({ path, looksLikeFile: LIKE_A_FILE.test(path) }));
}

function proseOf(text: string): string[] {
  const lines: string[] = [];
  let openFence: string | undefined;
  for (const line of text.split('\n')) {
    const fence = FENCE.exec(line)?.[1];
    if (openFence) {
      if (fence?.startsWith(openFence)) openFence = undefined;
    } else if (fence) {
      openFence = fence;
    } else {
      lines.push(line.replace(CODE_SPAN, ' '));
    }
  }
  return lines;
}

function pathOf(written: string): string {
  const [path = ''] = written.replaceAll('\\ ', ' ').split('#');
  let end = path.length;
  while (end > 0 && PUNCTUATION.includes(path.charAt(end - 1))) end--;
  return path.slice(0, end);
}
