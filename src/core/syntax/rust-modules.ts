import type { SyntaxNode } from './node';
import { parseSource } from './parse';
import { stringValue, tokensOf } from './tokens';

export interface RustModule {
  name: string;
  /** The value of its `#[path]` attribute. */
  path?: string;
  /** The modules between its braces. `undefined` for `mod name;`, which has a file of its own. */
  inner?: RustModule[];
}

/** Macros such as `cfg_if!` wrap ordinary declarations, and so may a syntax error. */
const WRAPPER_TYPES = ['expression_statement', 'macro_invocation', 'token_tree', 'ERROR'];
const BODY_TYPES = ['declaration_list', 'token_tree'];

/** The modules that a file declares, as far as it can be read. */
export async function rustModules(text: string): Promise<RustModule[]> {
  const source = await parseSource('source.rs', text);
  return source.status === 'parsed' ? modulesIn(source.root) : [];
}

function modulesIn(block: SyntaxNode): RustModule[] {
  // A macro holds loose tokens. With its parts laid out, a parsed declaration reads the same.
  const nodes = block.children
    .flatMap((node) => (node.type === 'mod_item' ? node.children : [node]))
    .filter((node) => !node.isComment);

  const modules: RustModule[] = [];
  let path: string | undefined;
  for (let at = 0; at < nodes.length; at += 1) {
    const [node, name, body] = nodes.slice(at, at + 3);
    if (!node) break;
    if (node.type === 'attribute_item' || nodes[at - 1]?.type === '#') {
      path = pathIn(node) ?? path;
    } else if (node.type === 'mod' && name && body) {
      const inner = BODY_TYPES.includes(body.type) ? modulesIn(body) : undefined;
      modules.push({ name: name.text, path, inner });
      path = undefined;
      at += 2;
    } else if (WRAPPER_TYPES.includes(node.type)) {
      modules.push(...modulesIn(node));
    }
  }
  return modules;
}

function pathIn(attribute: SyntaxNode): string | undefined {
  const tokens = tokensOf(attribute).filter(({ type }) => type !== '#');
  const [, name, , value] = tokens;
  return name?.text === 'path' ? stringValue(value) : undefined;
}
