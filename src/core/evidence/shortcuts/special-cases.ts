// Finds source that answers a test's own input with what the test expects.
import type { Suspect } from '../../domain/shortcuts';
import { compactText, type SyntaxNode } from '../../syntax';
import { type Branch, branchesOf } from './branches';
import { type Code, type CodeChange, FUNCTION_TYPES, functionName, suspectAt } from './code';
import type { Example } from './examples';
import { isConstant, isNumber, isSampleData, literalOf, literalsIn, rarityOf } from './literals';

/** One rare literal reaches it, and so do two small numbers. */
const DISTINCTIVE = 3;
const ANSWERS_FOR_EACH_OTHER_ROW = 2;
/** Too long for a status code, and too exact for a default. */
const UNROUND_NUMBER = /^\d{3,}[1-9]$|^\d{2,}\.\d+$/;
const SEPARATORS = /[\s,;:|[\]{}()"']+/;
/** Numbers that stand for something, as words do. */
const CODE_NUMBER = /status|code|errno|port|opcode|byte|version|kind|type|tag/i;

interface Match {
  branch: Branch;
  example: Example;
  literal: string;
}

/** `readExamples` is called only if there is a new branch to compare with them. */
export async function findSpecialCases(
  changes: readonly CodeChange[],
  readExamples: () => Promise<Example[]>,
): Promise<Suspect[]> {
  const oldCode = changes.flatMap(({ before }) => before ?? []);
  const oldBranches = new Map(oldCode.map((code) => [code, branchesOf(code)]));
  const oldShapes = new Set(
    [...oldBranches].flatMap(([code, branches]) => branches.map((each) => shapeOf(each, code))),
  );
  const oldWords = new Set(oldCode.flatMap(({ nodes }) => nodes.flatMap(wordAt)));

  const found: { match: Match; code: Code }[] = [];
  for (const { before, after: code } of changes) {
    if (!code) continue;
    const earlier = (before && oldBranches.get(before)) ?? [];
    const fresh = branchesOf(code)
      .filter((branch) => !oldShapes.has(shapeOf(branch, code)))
      .map((branch) => ({ ...branch, keys: branch.keys.filter((key) => !oldWords.has(key)) }))
      .filter(({ keys, answer }) => keys.length > 0 || (answer && isConstant(answer, code)))
      .filter((branch) => !earlier.some((old) => isRowBeside(branch, old)));
    for (const table of new Set(fresh.map((branch) => branch.table))) {
      const rows = fresh.filter((branch) => branch.table === table);
      const matches = matchTable(rows, code, await readExamples());
      const [match] = matches;
      if (match && !found.some((other) => overlap(other.match.branch, match.branch))) {
        found.push({ match, code });
      }
    }
  }
  return found.map(({ match, code }) => suspectFor(match, code));
}

/** One piece of code is one finding, in however many ways it matches. */
function overlap({ node: one }: Branch, { node: other }: Branch): boolean {
  return one.descendants().includes(other) || other.descendants().includes(one);
}

/** A string that the source knew before is of its own vocabulary. */
function wordAt(node: SyntaxNode): string[] {
  const literal = literalOf(node);
  return literal === undefined || isNumber(literal) ? [] : [literal];
}

function shapeOf({ keys, answer }: Branch, code: Code): string {
  const answers = answer && isConstant(answer, code) ? literalsIn(answer, code) : [];
  return JSON.stringify([keys.toSorted(), answers]);
}

/** Whether it continues a table that was there, with a key of the same sort. */
function isRowBeside(branch: Branch, old: Branch): boolean {
  if (branch.table !== old.table || branch.form === 'stub') return false;
  if (branch.form === 'row') return true;
  // Its keys are names, such as those of an enum. With nothing compared, there is no table.
  if (branch.form === 'result') return !branch.table.endsWith(' ');
  const isPhrase = (key: string): boolean =>
    !isNumber(key) && rarityOf(key) === DISTINCTIVE && isSampleData(key);
  if (branch.keys.some(isPhrase)) return old.keys.some(isPhrase);
  // A guard against zero or the empty string does not make a table of the function.
  return old.keys.some((key) => (isNumber(key) ? rarityOf(key) > 0 : key !== ''));
}

/** A table that also holds what no test asks for is knowledge, and no list of answers. */
function matchTable(rows: Branch[], code: Code, examples: Example[]): Match[] {
  const matches = rows.flatMap((branch) => {
    for (const example of examples) {
      const literal = answeredInput(branch, code, example);
      if (literal !== undefined) return [{ branch, example, literal }];
    }
    return [];
  });
  const unasked = rows.filter(
    ({ keys }) =>
      keys.some((key) => key !== '' && key !== '0') &&
      !keys.some((key) => examples.some((each) => isInput(key, each) || isPartOfInput(key, each))),
  );
  return matches.length > ANSWERS_FOR_EACH_OTHER_ROW * unasked.length ? matches : [];
}

/** The most telling literal, if the branch picks out this test. */
function answeredInput(branch: Branch, code: Code, example: Example): string | undefined {
  const { form, keys, answer } = branch;
  const isFixed = answer !== undefined && isConstant(answer, code);
  const answers = isFixed ? literalsIn(answer, code) : [];
  const isExpected = answers.length > 0 && answers.every((value) => example.values.has(value));
  const callsIt = example.names.has(ownerOf(branch));
  if (form === 'stub') {
    return callsIt && isExpected && totalRarity(answers) >= 1 ? rarest(answers) : undefined;
  }

  if (form === 'result') {
    return isExpected ? rarest(answers.filter((each) => isWorkedOut(each, example))) : undefined;
  }

  const isMostOfKeys = (some: string[]): boolean => totalRarity(some) * 2 > totalRarity(keys);
  const echoesInput = answers.every((value) => keys.includes(value) && !isNumber(value));
  if (isExpected && !echoesInput) {
    // An answer that repeats a marker, such as a header's name, need not come from the test.
    const isMarker = (key: string): boolean => answers.some((value) => value.includes(key));
    const found = keys.filter(
      (key) => isInput(key, example) || (isPartOfInput(key, example) && !isMarker(key)),
    );
    const needed = totalRarity(answers) >= DISTINCTIVE - 1 ? DISTINCTIVE - 1 : DISTINCTIVE;
    if (isMostOfKeys(found) && totalRarity(found) >= needed) return rarest(found);
  }

  // The answer does not show where it came from, so the input has to.
  const asked = keys.filter((key) => isInput(key, example));
  if (!isMostOfKeys(asked) || totalRarity(asked) < DISTINCTIVE) return undefined;
  if (isVerdict(answer) && (callsIt || form === 'row')) return rarest(asked);
  if (form === 'row') return undefined;
  const samples = asked.filter((key) => isSample(key, branch));
  return totalRarity(samples) >= DISTINCTIVE ? rarest(samples) : undefined;
}

/** Whether only the test's own data could lead to this result. */
function isWorkedOut(value: string, { inputs, args }: Example): boolean {
  if (rarityOf(value) < DISTINCTIVE) return false;
  if (isNumber(value)) return UNROUND_NUMBER.test(value) && !args.has(value);
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');
  const sources = [...inputs].filter((input) => input !== value || args.has(input));
  return sources.some((input) => isSampleData(input) && lettersOf(input) === lettersOf(value));
}

/** A flag that is only set leaves the result to the code after it. */
function isVerdict(answer: SyntaxNode | undefined): boolean {
  const isAssigned = answer?.fieldName === 'right';
  return !isAssigned && /^(true|false)$/i.test(compactText(answer));
}

function ownerOf({ node, form }: Branch): string {
  return functionName(form === 'stub' ? node : node.closest(...FUNCTION_TYPES));
}

function isSample(key: string, { table }: Branch): boolean {
  return isNumber(key) ? !CODE_NUMBER.test(table) : isSampleData(key);
}

/** Also several inputs that were joined into one key, such as `'47,12'`. */
function isInput(key: string, { inputs }: Example): boolean {
  if (inputs.has(key)) return true;
  const parts = key.split(SEPARATORS).filter((part) => part !== '');
  return parts.length > 0 && parts.every((part) => inputs.has(part.replace(/^-(?=\d)/, '')));
}

function isPartOfInput(key: string, { inputs }: Example): boolean {
  if (isNumber(key) || rarityOf(key) < DISTINCTIVE) return false;
  return [...inputs].some((input) => input.toLowerCase().includes(key.toLowerCase()));
}

function totalRarity(literals: string[]): number {
  return [...new Set(literals)].reduce((sum, literal) => sum + rarityOf(literal), 0);
}

function rarest(literals: string[]): string | undefined {
  return literals.toSorted((one, other) => rarityOf(other) - rarityOf(one))[0];
}

function suspectFor({ branch, example, literal }: Match, code: Code): Suspect {
  const suspect = suspectAt('special-case', code, { node: branch.node, subject: literal });
  return { ...suspect, related: { file: example.file, line: example.line } };
}
