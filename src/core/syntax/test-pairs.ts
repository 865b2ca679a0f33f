// Finds each test of the old files again in the new ones: by its name, or else by its code.
import { subtract } from '../util/lists';
import { isLiteral } from './assertion-strength';
import { type Assertion, assertionsIn } from './assertions';
import { callOf } from './calls';
import type { SyntaxNode } from './node';
import { type Language, parseSource } from './parse';
import { type DeclaredTest, outlineTests } from './test-outline';
import { stringValue, tokensOf } from './tokens';

/** `null`: no such file. */
export interface ChangedText {
  path: string;
  before: string | null;
  after: string | null;
}

/** A test, or a function beside it. A call of a helper that asserts counts as an assertion. */
export interface TestUnit extends DeclaredTest {
  file: string;
  language: Language;
  isHelper: boolean;
}

export interface TestPair {
  before: TestUnit;
  after: TestUnit;
}

export interface PairedTests {
  pairs: TestPair[];
  before: TestUnit[];
  after: TestUnit[];
  /** By file: the literals that it holds more often than it did. */
  newLiterals: Map<string, Set<string>>;
}

const FUNCTION_TYPES = [
  'function_declaration',
  'function_definition',
  'function_item',
  'method_declaration',
  'method_definition',
  'variable_declarator',
];
/** Formatters add and remove these. */
const PUNCTUATION = /^[,;()]?\s*$/;

/** Files of the test side. One that does not parse in both versions is left out. */
export async function pairTests(files: ChangedText[]): Promise<PairedTests> {
  const paired: PairedTests = { pairs: [], before: [], after: [], newLiterals: new Map() };
  for (const { path, ...texts } of files) {
    const before = await read(path, texts.before);
    const after = await read(path, texts.after);
    if (!before || !after) continue;
    paired.before.push(...before.units);
    paired.after.push(...after.units);
    paired.newLiterals.set(path, new Set(subtract(after.literals, before.literals, String)));
  }

  const unpaired = new Set(paired.before);
  const free = new Set(paired.after);
  function pairBy(isSame: (before: TestUnit, after: TestUnit) => boolean): void {
    for (const before of unpaired) {
      for (const after of free) {
        if (before.isHelper !== after.isHelper || !isSame(before, after)) continue;
        paired.pairs.push({ before, after });
        unpaired.delete(before);
        free.delete(after);
        break;
      }
    }
  }
  const hasSameName = (one: TestUnit, other: TestUnit): boolean =>
    one.name === other.name && one.file === other.file;
  const hasSameFullName = (one: TestUnit, other: TestUnit): boolean =>
    hasSameName(one, other) && one.suites.join('\0') === other.suites.join('\0');
  const hasSameBody = (one: TestUnit, other: TestUnit): boolean =>
    codeOf(one.body) === codeOf(other.body);

  pairBy((one, other) => hasSameFullName(one, other) && hasSameBody(one, other));
  pairBy((one, other) => hasSameName(one, other) && hasSameBody(one, other));
  pairBy(hasSameBody);
  pairBy(hasSameFullName);
  pairBy(hasSameName);
  pairBy(holdsAllAssertions);
  pairBy((one, other) => becameRows(one, other, paired));
  return paired;
}

/** Whether a runner knows it by another name now, although it still checks the same values. */
export function isRenamed({ before, after }: TestPair, paired: PairedTests): boolean {
  if (before.isHelper || after.expectsFailure) return false;
  const heading = ({ file, suites, name }: TestUnit): string => [file, ...suites, name].join('\0');
  if (heading(before) !== heading(after)) {
    return (
      holdsValues(after, literalsOf(before.body), paired) && keepsItsRows(before, after, paired)
    );
  }
  return before.marks.length === 0 && becameRows(before, after, paired);
}

function keepsItsRows(before: TestUnit, after: TestUnit, paired: PairedTests): boolean {
  return holdsValues(after, before.marks.flatMap(literalsOf), paired);
}

function holdsAllAssertions(before: TestUnit, after: TestUnit): boolean {
  if (before.assertions.length === 0) return false;
  const hasItsInput =
    subtract(literalsOf(before.body), literalsOf(after.body), String).length === 0;
  return hasItsInput && subtract(before.assertions, after.assertions, assertionCode).length === 0;
}

/** A parametrised test makes the same calls, and the old test's values are among its rows. */
function becameRows(before: TestUnit, after: TestUnit, paired: PairedTests): boolean {
  const hasRows = after.hasComputedName || after.marks.some(({ text }) => /param|case/.test(text));
  if (!hasRows || before.file !== after.file || after.assertions.length === 0) return false;
  const calls = calledNames(after.body);
  const makesSameCalls = [...calledNames(before.body)].every((name) => calls.has(name));
  return makesSameCalls && holdsValues(after, literalsOf(before.body), paired);
}

/** In its own code, or in a table of its file. */
export function holdsValues(test: TestUnit, values: string[], paired: PairedTests): boolean {
  const own = new Set([test.node, ...test.marks].flatMap(literalsOf));
  const added = paired.newLiterals.get(test.file);
  return values.every((value) => own.has(value) || added?.has(value));
}

/** `literals` are those outside its tests. */
async function read(
  file: string,
  text: string | null,
): Promise<{ units: TestUnit[]; literals: string[] } | undefined> {
  if (text === null) return { units: [], literals: [] };
  const parsed = await parseSource(file, text.replaceAll('\r\n', '\n'));
  if (parsed.status !== 'parsed') return undefined;
  const { root, language } = parsed;
  const tests = outlineTests(parsed);
  const isInTest = (node: SyntaxNode): boolean =>
    tests.some((test) => test.node.start < node.end && node.start < test.node.end);
  const functions = root
    .descendants(...FUNCTION_TYPES)
    .filter((node) => !isInTest(node))
    .flatMap((node) => helperAt(node, language) ?? []);
  // Of several with one name, none can be told from the others in the next version.
  const helpers = functions.filter(
    (one) => !functions.some((other) => other !== one && other.name === one.name),
  );
  const asserting = helpers.filter(({ assertions }) => assertions.length > 0);
  const helperNames = new Set(asserting.map(({ name }) => name));

  const units = [...tests, ...helpers].map((unit) => ({
    ...unit,
    file,
    language,
    isHelper: !tests.includes(unit),
    assertions: [...unit.assertions, ...helperCalls(unit, helperNames)],
  }));
  const outside = tokensOf(root).filter((token) => isLiteral(token) && !isInTest(token));
  return { units, literals: outside.flatMap(literalsOf) };
}

function helperAt(node: SyntaxNode, language: Language): DeclaredTest | undefined {
  const body = (node.field('value') ?? node).field('body');
  const name = node.field('name')?.text;
  // A Rust file holds the source too, whose own assertions are no tests.
  const isOfSource = language === 'rust' && !/test/.test(node.closest('mod_item')?.text ?? '');
  if (!body || !name || isOfSource) return undefined;
  const assertions = assertionsIn(body, language);
  const plain = { hasComputedName: false, suites: [], marks: [], expectsFailure: false };
  return { ...plain, name, node, body, assertions };
}

function helperCalls({ body, assertions }: DeclaredTest, names: Set<string>): Assertion[] {
  const known = new Set(assertions.map(({ node }) => node));
  return body.descendants().flatMap((node) => {
    const call = callOf(node);
    if (!call || !names.has(call.name) || known.has(node)) return [];
    return [{ node, matcher: `${call.name}()`, operands: call.args.map((arg) => [arg]) }];
  });
}

export function calledNames(code: SyntaxNode): Set<string> {
  return new Set(code.descendants().flatMap((node) => callOf(node)?.name ?? []));
}

export function literalsOf(code: SyntaxNode): string[] {
  return tokensOf(code).filter(isLiteral).map(wordOf);
}

const codes = new WeakMap<SyntaxNode, string>();

/** The same in any layout, and with either kind of quotes. */
export function codeOf(node: SyntaxNode): string {
  const code =
    codes.get(node) ??
    tokensOf(node)
      .map(wordOf)
      .filter((word) => !PUNCTUATION.test(word))
      .join(' ');
  codes.set(node, code);
  return code;
}

export function assertionCode({ matcher, operands }: Assertion): string {
  return [matcher, ...operands.flat().map(codeOf)].join(' ');
}

function wordOf(token: SyntaxNode): string {
  const value = stringValue(token);
  return value === undefined ? token.text : `"${value.replace(/\\(['"])/g, '$1')}"`;
}
