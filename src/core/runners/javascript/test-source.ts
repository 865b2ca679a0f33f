import { languageOf, parseSource, type SyntaxNode } from '../../syntax';
import { type Bindings, bindingsOf } from '../../syntax/javascript-bindings';
import { accessOf, calleeOf } from '../../syntax/javascript-references';
import {
  type Position,
  type Statement,
  statementAt,
  UNREADABLE_STATEMENT,
} from '../../syntax/javascript-statement';

/** What a test file says: which names come from the code under test, and what a statement does. */
export interface TestSource extends Bindings {
  /** The names of the methods that it calls anywhere. */
  calledMethods: Set<string>;
  statementAt(position: Position): Statement | undefined;
}

export const EMPTY_SOURCE: TestSource = {
  imported: new Set(),
  instances: new Set(),
  calledMethods: new Set(),
  statementAt: () => undefined,
};

export async function readTestSource(path: string, text: string): Promise<TestSource> {
  // A file such as `test.es6` or `test.coffee` is read as far as it looks like JavaScript.
  const isJavaScript = languageOf(path) === 'javascript';
  const parsed = await parseSource(isJavaScript ? path : `${path}.js`, text);
  if (parsed.status !== 'parsed') {
    return { ...EMPTY_SOURCE, statementAt: () => UNREADABLE_STATEMENT };
  }
  const { root } = parsed;
  return {
    ...bindingsOf(root),
    calledMethods: methodsCalledIn(root),
    statementAt(position) {
      const statement = statementAt(root, text, position);
      if (!statement || isJavaScript) return statement;
      return { ...statement, isUnreadable: false };
    },
  };
}

function methodsCalledIn(root: SyntaxNode): Set<string> {
  const callees = root.descendants('call_expression').map(calleeOf);
  return new Set(callees.flatMap((callee) => accessOf(callee)?.property ?? []));
}
