// The tests that held before the change run what it changed. That they still hold is `tests-intact`.
import type { ChangedFile } from '../domain/changed-code';
import { type Check, PROOF_CHECK } from '../domain/checks';
import type { Comparison, Evidence } from '../domain/evidence';
import type { RunState } from '../domain/state';
import { counted, listed, listedNames, quoted } from '../util/wording';
import { changesSource, pathsOf } from './changes';
import { notProven } from './claim';
import { judgeDroppedGuards } from './dropped-guards';
import { unavailable } from './findings';
import { changedCodeOf, type MeasuredLines } from './lines-run';
import { inputsOnceTestsPass } from './proof-inputs';
import { measureRefactoring } from './refactor-reach';
import { hasPassed } from './reports';
import { baselineOf, comparisonOf } from './requests';
import { type Outcome, sentences } from './rule';

const LISTED = 8;

export function refactorProven(state: RunState, earlier: readonly Check[]): Outcome {
  const comparison = comparisonOf(state);
  if (comparison && !changesCode(state, comparison)) {
    return notProven(state, {
      detail: 'No code of the source changed.',
      action: 'Make the refactoring in the source.',
      userDecidesIf: 'the task changes no code',
    });
  }
  const inputs = inputsOnceTestsPass(state, PROOF_CHECK, earlier);
  if ('status' in inputs) return inputs;

  const reach = measureRefactoring(state, inputs);
  if ('status' in reach) return reach;
  const { tests, evidence } = reach;
  if (reach.lines.kind === 'unmeasured') {
    return unavailable(state, PROOF_CHECK, {
      detail: `It could not be measured whether the tests run the changed code: ${reach.lines.reason}.`,
      evidence,
    });
  }
  const lines = withoutBenchmarks(state, reach.lines);
  const doubt = sentences(describeUnrun(lines), describeUnread(state, inputs.comparison));
  if (doubt !== '') {
    return notProven(state, {
      detail: doubt,
      action:
        'Leave that code as it was, or add a test that runs it, in a file that passes on the old source too.',
      userDecidesIf: 'the task needs the change, and no such test can be written',
      evidence,
    });
  }
  const dropped = judgeDroppedGuards(state, inputs, productCodeOf(state) ?? []);
  if (dropped) return dropped;
  const testCount = tests.length;
  const measured = describeRefactoring({ testCount, evidence }, state);
  const detail = sentences(
    `${measured.charAt(0).toUpperCase()}${measured.slice(1)}.`,
    describeRenaming(inputs.comparison),
    ...describeLimits(state, inputs.comparison, lines),
  );
  return { status: 'pass', detail, testCount, evidence };
}

/** As a clause, for a proof that passes. */
export function describeRefactoring(
  { testCount = 0, evidence = [] }: Pick<Check, 'testCount' | 'evidence'>,
  state: RunState,
): string {
  const passedBefore = baselineOf(state)?.report.tests.filter(hasPassed).length ?? 0;
  const isOne = testCount === 1;
  const holding =
    testCount < passedBefore
      ? `${testCount} of the ${counted(passedBefore, 'original test')} ${isOne ? 'passes' : 'pass'}`
      : `the same ${isOne ? 'test passes' : `${testCount} tests pass`}`;

  const code = describeRunCode(state);
  if (code === undefined && inlinedPlacesOf(state).length > 0) {
    return `${holding}, and what uses the changed macros or constants was not measured`;
  }
  if (code === undefined) return `${holding}, and no code that runs was added`;
  if (evidence.some(isOfOldSource)) {
    return `${holding}, and tests that hold on both versions run ${code}`;
  }
  if (testCount < passedBefore) return `${holding}, and the present tests run ${code}`;
  return `${holding}, and ${isOne ? 'it runs' : 'they run'} ${code}`;
}

function isOfOldSource({ request }: Evidence): boolean {
  return request.purpose === 'old-source';
}

function describeRunCode(state: RunState): string | undefined {
  const files = productCodeOf(state) ?? [];
  const isMarked = ({ mark }: { mark?: number }): boolean => mark !== undefined;
  const functions = files.flatMap((file) => file.functions);
  const count = functions.filter(isMarked).length;
  if (count === 0) {
    return files.some(({ statements }) => statements.some(isMarked))
      ? 'the changed code'
      : undefined;
  }
  if (count < functions.length) return `${count} of the ${functions.length} changed functions`;
  if (count === 1) return 'the changed function';
  return count === 2 ? 'both changed functions' : `all ${count} changed functions`;
}

function inlinedPlacesOf(state: RunState): string[] {
  return (productCodeOf(state) ?? []).flatMap(({ path, statements }) =>
    statements.filter(({ isInlined }) => isInlined).map(({ line }) => `${path}:${line}`),
  );
}

function benchmarksOf(state: RunState): string[] {
  return pathsOf(comparisonOf(state)?.changes.filter(({ isBenchmark }) => isBenchmark) ?? []);
}

function productCodeOf(state: RunState): ChangedFile[] | undefined {
  const benchmarks = benchmarksOf(state);
  return changedCodeOf(state)?.filter(({ path }) => !benchmarks.includes(path));
}

function withoutBenchmarks(state: RunState, lines: MeasuredLines): MeasuredLines {
  const benchmarks = benchmarksOf(state);
  const isProduct = ({ file }: { file: string }): boolean => !benchmarks.includes(file);
  return {
    ...lines,
    statements: lines.statements.filter(isProduct),
    functions: lines.functions.filter(isProduct),
  };
}

function changesCode(state: RunState, comparison: Comparison): boolean {
  if (comparison.changes.some(({ inSource, isForLinters }) => inSource && isForLinters)) {
    return true;
  }
  const files = productCodeOf(state);
  if (!files) return changesSource(comparison);
  return files.some(({ form, statements }) => form === 'unread' || statements.length > 0);
}

function describeUnrun({ functions, statements }: MeasuredLines): string | undefined {
  const unrunFunctions = functions.filter(({ reach }) => reach === 'unrun');
  const places = unrunFunctions.map(({ name, file, line }) => `${quoted(name)} (${file}:${line})`);

  // A file of which nothing runs, or a change that lies only in branches that no test takes.
  const isRun = ({ reach }: { reach: string }): boolean => reach === 'run';
  const reachedFiles = new Set([...functions, ...statements].filter(isRun).map(({ file }) => file));
  const toldFiles = new Set(unrunFunctions.map(({ file }) => file));
  const runsAny = statements.some(isRun);
  for (const { file, line, reach } of statements) {
    if (reach !== 'unrun' || toldFiles.has(file) || (runsAny && reachedFiles.has(file))) continue;
    toldFiles.add(file);
    places.push(quoted(`${file}:${line}`));
  }
  if (places.length === 0) return undefined;
  return `No original test runs this changed code, so nothing shows that it behaves as before: ${listed(places, LISTED)}.`;
}

/** A file that is gone, moved or empty has no code to run. */
function describeUnread(state: RunState, { changes }: Comparison): string | undefined {
  const gone = new Set(changes.flatMap(({ before, after }) => (after ? [] : before?.hash)));
  const unread = (productCodeOf(state) ?? []).filter(({ path, form }) => {
    const after = changes.find((change) => change.path === path)?.after;
    const holdsNewCode = after && !gone.has(after.hash) && !path.endsWith('__init__.py');
    return form === 'installed' || (form === 'unread' && holdsNewCode);
  });
  if (unread.length === 0) return undefined;
  const names = listedNames(
    unread.map(({ path }) => path),
    LISTED,
  );
  return `It cannot be measured whether a test runs the changes in ${names}.`;
}

function describeRenaming({ renaming }: Comparison): string | undefined {
  if (!renaming) return undefined;
  const renames = [...renaming.names, ...renaming.moves].map(
    ({ from, to }) => `${quoted(from)} to ${quoted(to)}`,
  );
  if (renames.length === 0) return 'The original tests ran with their imports at the new paths.';
  return `Renamed in the original tests: ${listed(renames)}.`;
}

function describeLimits(state: RunState, { changes }: Comparison, lines: MeasuredLines): string[] {
  const limits: string[] = [];
  const unrun = lines.statements.filter(({ reach }) => reach === 'unrun');
  const places = [...new Set(unrun.map(({ file, line }) => `${file}:${line}`))];
  if (places.length > 0) limits.push(`Changed lines that no test runs: ${listedNames(places)}.`);
  const inlined = [...new Set(inlinedPlacesOf(state))];
  if (inlined.length > 0) {
    limits.push(`Macros or constants, and so not measured: ${listedNames(inlined)}.`);
  }

  const documents = new Set(changes.flatMap(({ path, nature }) => (nature ? path : [])));
  const data = (productCodeOf(state) ?? [])
    .filter(({ path, form }) => form === 'data' && !documents.has(path))
    .map(({ path }) => path);
  if (data.length > 0) limits.push(`Not code, and so not measured: ${listedNames(data)}.`);
  const benchmarks = benchmarksOf(state);
  if (benchmarks.length > 0) {
    limits.push(`Benchmarks, and so not measured: ${listedNames(benchmarks)}.`);
  }
  return limits;
}
