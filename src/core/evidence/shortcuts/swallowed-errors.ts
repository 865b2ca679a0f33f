// Finds errors that vanish, and tests that would not notice a wrong result.
import type { ShortcutFacts } from '../../domain/shortcuts';
import { callOf, compactText, type SyntaxNode } from '../../syntax';
import type { Assertion } from '../../syntax/assertions';
import { type DeclaredTest, outlineTests } from '../../syntax/test-outline';
import { assignedValue, type Code, FUNCTION_TYPES, type Sighting, statementsOf } from './code';
import { isConstant } from './literals';

const ANY_EXCEPTION = /\b(Base)?Exception\b/;
const EMPTY_STATEMENT = /^((pass|continue|break|empty)_statement|ellipsis|unit_expression)$/;
const LOGGING = /^(console|log|logger|logging|_?LOG(GER)?|warnings)\.|^(e?print(ln)?|debug)\W/;
const RUST_DISCARDING_CALL = /^(unwrap_or_default|catch_unwind)$/;
const ONLY_NO_ERROR =
  /^(doesNot(Throw|Reject)|notThrows\w*|not\.toThrow\w*|(to\.)?not\.(to\.)?throw|NoError|ifError)$/;
const NO_ERROR_CONDITION = /^(\w*[eE]rr\w*|r|recover\(\))!=nil$|\.is_ok\(\)$|^[tT]rue$/;
const CHECKING_HELPER = /^_?(check|verify|validate|ensure|must|run_?test|test)/i;

export function swallowedErrorsIn(code: Code): Sighting[] {
  return code.nodes.flatMap((node) => {
    const subject = swallowingAt(node, code);
    return subject === undefined ? [] : [{ node, subject }];
  });
}

function swallowingAt(node: SyntaxNode, code: Code): string | undefined {
  const ifIdle = (body: SyntaxNode | undefined, subject: string): string | undefined =>
    statementsOf(body).every((statement) => isIdle(statement, code)) ? subject : undefined;
  switch (node.type) {
    case 'catch_clause':
      return ifIdle(node.field('body'), 'catch');
    case 'except_clause': {
      const caught = node.field('value');
      if (caught && !ANY_EXCEPTION.test(caught.text)) return undefined;
      return ifIdle(node.namedChildren.at(-1), 'except');
    }
    case 'match_arm':
      if (!/^Err\((_\w*|\.\.)\)$/.test(compactText(node.field('pattern')))) return undefined;
      return ifIdle(node.field('value'), 'Err(_)');
    case 'if_statement':
      if (compactText(node.field('condition')) !== 'err!=nil') return undefined;
      return ifIdle(node.field('consequence'), 'if err != nil');
    case 'let_declaration':
    case 'assignment_statement':
    case 'short_var_declaration':
      return discardsResult(node) ? '_' : undefined;
    default:
      return swallowingCall(node, code);
  }
}

function discardsResult(node: SyntaxNode): boolean {
  const target = compactText(node.field('left') ?? node.field('pattern'));
  const value = compactText(assignedValue(node));
  return /(^|,)_$/.test(target) && value.endsWith(')') && value !== 'recover()';
}

function swallowingCall(node: SyntaxNode, code: Code): string | undefined {
  const call = callOf(node);
  if (!call) return undefined;
  const [first] = call.args;
  if (call.name === 'suppress') return ANY_EXCEPTION.test(node.text) ? 'suppress' : undefined;
  if (code.language === 'rust') return RUST_DISCARDING_CALL.test(call.name) ? call.name : undefined;
  if (call.name === 'recover' && code.language === 'go') {
    const handler = node.closest('func_literal', 'function_declaration');
    const passesOn = handler?.descendants('assignment_statement', 'call_expression') ?? [];
    return passesOn.some((each) => /^(panic\(|\*?\w*[eE]rr)/.test(each.text))
      ? undefined
      : 'recover()';
  }
  if (call.name !== 'catch' || !first || !FUNCTION_TYPES.includes(first.type)) return undefined;
  const isEmpty = statementsOf(first.field('body')).every((each) => isIdle(each, code));
  return isEmpty ? '.catch()' : undefined;
}

/** It does nothing, only logs, or gives a default. */
function isIdle(statement: SyntaxNode, code: Code): boolean {
  if (EMPTY_STATEMENT.test(statement.type) || LOGGING.test(statement.text)) return true;
  if (/^(throw|raise)_statement$/.test(statement.type)) return false;
  const result = assignedValue(statement) ?? statement;
  const calls = result.descendants().filter((node) => callOf(node) ?? node.field('macro'));
  return calls.every(({ text }) => /^(Ok|Some)\(/.test(text)) && isConstant(result, code);
}

/** The tests that assert nothing, or only that there was no error. */
export function silentTestsIn(code: Code): ShortcutFacts['silentTests'] {
  const isSilent = (test: DeclaredTest): boolean =>
    test.assertions.every(asksOnlyForNoError) && !leavesCheckingToHelper(test, code);
  return outlineTests(code)
    .filter(isSilent)
    .map(({ name, node }) => ({
      file: code.path,
      name,
      line: node.startLine,
      lastLine: node.endLine,
    }));
}

function asksOnlyForNoError({ matcher, operands }: Assertion): boolean {
  if (matcher === 'fail' || ONLY_NO_ERROR.test(matcher)) return true;
  const condition = (operands[0] ?? []).map(compactText).join('');
  return /^(if|assert|ok)$/.test(matcher) && NO_ERROR_CONDITION.test(condition);
}

/** A function of the test's file, one that is named for checking, or one that is given the test. */
function leavesCheckingToHelper({ body, marks }: DeclaredTest, code: Code): boolean {
  if (marks.some(({ text }) => text.includes('should_panic'))) return true;
  return body.descendants().some((node) => {
    const call = callOf(node);
    const name = call?.name ?? node.field('macro')?.text;
    if (name === undefined || ONLY_NO_ERROR.test(name)) return false;
    const isOfTestFile = code.language !== 'rust' && code.definitions.has(name);
    const getsTest = call?.args.some(({ text }) => text === 't') ?? false;
    return isOfTestFile || getsTest || CHECKING_HELPER.test(name);
  });
}
