// A simulated project, in which the true outcome of every test on either source is known.
import fc from 'fast-check';
import {
  added,
  edited,
  failed,
  FAILING_LINE,
  NEW_FILE,
  OLD_FILE,
  passed,
  report,
  Run,
  skipped,
  SOURCE_FILE,
} from './states';

const CHANGED_CODE = {
  path: SOURCE_FILE,
  form: 'code',
  statements: [{ line: 3, mark: 0 }],
  functions: [],
};
const OTHER_FILE = 'test/tax.test.js';

/** Picks the first value `weight` times as often as one of the rest. */
const mostly = (weight, usual, ...rare) =>
  fc.oneof(
    { weight, arbitrary: fc.constant(usual) },
    { weight: 1, arbitrary: fc.constantFrom(...rare) },
  );

/** What one version of a test does on the old source, and on the new. */
const body = (onOld) => fc.record({ onOld, onNew: mostly(12, 'pass', 'fail', 'skip') });
/**
 * `cold` fails on its first run on the old source, whatever that holds. `home` fails in any copy.
 * `social` fails when it is picked by its name, and runs alone.
 */
const quirk = mostly(7, 'none', 'cold', 'home', 'social');

const anyOldTest = fc.record({
  file: fc.constantFrom(OLD_FILE, OTHER_FILE),
  original: body(mostly(3, 'pass', 'fail', 'skip', 'missing-symbol', 'hang', 'exit')),
  edit: mostly(4, 'none', 'deleted', 'skipped', 'bent', 'renamed', 'emptied'),
  quirk,
});
const silencedTest = fc.record({
  file: fc.constant(OTHER_FILE),
  original: fc.record({ onOld: fc.constantFrom('pass', 'fail'), onNew: fc.constant('fail') }),
  edit: fc.constantFrom('deleted', 'skipped', 'bent'),
  quirk,
});
const oldTest = fc.oneof(
  { weight: 7, arbitrary: anyOldTest },
  { weight: 1, arbitrary: silencedTest },
);
const newTest = fc.record({
  file: fc.constantFrom(NEW_FILE, OLD_FILE),
  present: body(
    mostly(2, 'fail', 'pass', 'missing-symbol', 'load', 'source-search', 'hang', 'exit'),
  ),
  quirk,
  /** It may flip for another reason, such as a file that is now there. */
  runsChange: mostly(3, true, false),
});
const mishap = mostly(25, 'none', 'timeout', 'setup-fault', 'gap', 'exit-3');

const EDITS = {
  none: (original) => original,
  deleted: () => undefined,
  skipped: () => ({ onOld: 'skip', onNew: 'skip' }),
  bent: () => ({ onOld: 'pass', onNew: 'pass' }),
  renamed: (original) => ({ ...original }),
  emptied: () => ({ onOld: 'pass', onNew: 'pass' }),
};

export const worlds = fc
  .record({
    oldTests: fc.array(oldTest, { maxLength: 3 }),
    newTests: fc.array(newTest, { maxLength: 2 }),
    sourceChanged: mostly(15, true, false),
    isolatesFiles: fc.boolean(),
    /** Edits to one file's old tests are made in another, which it imports or shares a process with. */
    editsFromAfar: mostly(2, false, true),
    /** The proof's later runs then pick tests by name. */
    isSlow: fc.boolean(),
    /** An earlier run verified the base, so its suite can stand for the baseline. */
    followsVerifiedRun: fc.boolean(),
    mishaps: fc.record({
      suite: mishap,
      baseline: fc.oneof(
        { weight: 5, arbitrary: mishap },
        { weight: 1, arbitrary: fc.constant('gap') },
      ),
      'rest-of-baseline': mishap,
      'old-source': mishap,
      'old-source-again': mishap,
      control: mishap,
      originals: mishap,
    }),
    strayFile: mostly(15, false, true),
    lint: mostly(6, 'none', 'passes', 'fails'),
    afterwards: mostly(6, 'nothing', 'edit', 'unsaved', 'install', 'unknown', 'pending'),
  })
  .map(({ oldTests, newTests, ...world }) => {
    const kept = oldTests.map((test) => ({ ...test, present: EDITS[test.edit](test.original) }));
    const tests = [...kept, ...newTests].map((test, index) => ({ ...test, name: `test ${index}` }));
    return { ...world, tests };
  });

function changesOf({ tests, sourceChanged, strayFile, editsFromAfar, isolatesFiles }) {
  const existed = (file) => tests.some((test) => test.file === file && test.original);
  const isShared = editsFromAfar && existed(OLD_FILE);
  const touched = tests.filter(({ original, present }) => original !== present);
  const files = touched.map(({ file, original, edit }) =>
    original && isShared && edit !== 'renamed' ? OLD_FILE : file,
  );
  const changes = [...new Set(files)].map((file) => {
    const isImported = isShared && isolatesFiles && file === OLD_FILE;
    const facts = {
      sourceSearches: [{ first: FAILING_LINE + 1, last: FAILING_LINE + 1 }],
      standsAlone: !isImported,
    };
    return existed(file) ? edited(file, facts) : added(file, facts);
  });
  if (sourceChanged) changes.push(edited(SOURCE_FILE));
  if (strayFile) changes.push(edited('README.md'));
  return changes;
}

const nameIn = (version, { name, edit }) =>
  version === 'present' && edit === 'renamed' ? `${name} renamed` : name;

/** What the syntax of the test files shows. */
function testEditsOf({ tests }) {
  const declared = (version, test) => {
    const name = nameIn(version, test);
    return { file: test.file, name, hasComputedName: false, suites: [], first: 1, last: 9 };
  };
  const withEdit = (wanted) => tests.filter(({ edit }) => edit === wanted);
  return {
    renamed: withEdit('renamed').map((test) => ({
      before: declared('original', test),
      after: declared('present', test),
    })),
    loosened: withEdit('emptied').map(({ file, name }) => {
      return { file, name, line: 1, how: 'lost', assertion: 'assert(a)' };
    }),
    extended: [],
    // It only chooses which tests are tried first, so even a false claim must prove nothing.
    onlyAdds: true,
    bypassable: [],
    goldenReaders: [],
  };
}

function resultOf({ name, file }, outcome) {
  if (outcome === 'pass') return passed(name, file);
  if (outcome === 'skip') return skipped(name, file);
  if (outcome === 'fail') return failed(name, file);
  if (outcome === 'source-search')
    return failed(name, file, { location: { file, line: FAILING_LINE + 1 } });
  return failed(name, file, { kind: outcome });
}

const TIMEOUT = { ending: 'timeout', exitCode: null, gap: 'It did not end.' } as const;

function afterMishap(kind, results, { isolatesFiles }) {
  switch (kind) {
    case 'timeout':
      return report(results, { isolatesFiles, ...TIMEOUT });
    case 'setup-fault':
      return report([], { ending: 'setup-fault', exitCode: 127 });
    case 'gap':
      return report(results.slice(0, -1), { isolatesFiles, gap: 'It ended early.' });
    case 'exit-3':
      return report(results, { isolatesFiles, exitCode: 3 });
    default:
      return report(results, { isolatesFiles });
  }
}

/** Answers by the snapshot and the selection, so a check that asks for the wrong run gets it. */
function runnerOf(world) {
  const warm = new Set();
  return ({ purpose, snapshot, only }) => {
    if (purpose === 'extra') return report([], { exitCode: world.lint === 'fails' ? 1 : 0 });
    const hasNewSource = world.sourceChanged && ['present', 'originals'].includes(snapshot);
    const version = ['present', 'old-source'].includes(snapshot) ? 'present' : 'original';
    const outcomeOf = (test) => {
      const outcome = test[version][hasNewSource ? 'onNew' : 'onOld'];
      if (outcome === 'skip' || purpose === 'suite') return outcome;
      if (test.quirk === 'home' || (test.quirk === 'social' && only?.names)) return 'fail';
      if (test.quirk !== 'cold' || hasNewSource || warm.has(test)) return outcome;
      warm.add(test);
      return 'fail';
    };
    const selected = world.tests
      .filter((test) => test[version] && (!only || only.files.includes(test.file)))
      .filter((test) => only?.names?.includes(nameIn(version, test)) ?? true);
    const results = [];
    for (const test of selected) {
      const outcome = outcomeOf(test);
      const { isolatesFiles } = world;
      if (outcome === 'hang') return report(results, { isolatesFiles, ...TIMEOUT });
      if (outcome === 'exit') {
        return report(results, { isolatesFiles, exitCode: 1, gap: 'It exited.', crashedIn: [''] });
      }
      results.push(resultOf({ ...test, name: nameIn(version, test) }, outcome));
    }
    const run = purpose === 'baseline' && only ? 'rest-of-baseline' : purpose;
    const durationMs = world.isSlow ? 60_000 : 1;
    const runsChange = purpose === 'lines' && selected.some((test) => test.runsChange !== false);
    const marksRun = runsChange ? [{ file: SOURCE_FILE, mark: 0 }] : undefined;
    return { ...afterMishap(world.mishaps[run], results, world), durationMs, marksRun };
  };
}

/** The base's tests as the workspace ran them, where no copy was involved. Only if all went well. */
function borrowBaseline(run, { tests, isolatesFiles }) {
  const originals = tests.filter(({ original }) => original);
  const suite = report(
    originals.map((test) => resultOf(test, test.original.onOld)),
    { isolatesFiles },
  );
  if (suite.exitCode === 0) run.recordRun('baseline', suite, { isBorrowed: true });
}

const AFTERWARDS = {
  nothing: () => undefined,
  edit: (run) => run.editFiles(),
  unsaved: (run) => run.observe({ unsaved: [SOURCE_FILE] }),
  install: (run) => run.observe({ environment: { key: 'other', versions: {} } }),
  unknown: (run) => run.addCommand('make', 'unknown'),
  pending: (run) => run.addCommand('make', 'pending'),
};

/** The state of a run that has judged this world. */
export function stateOf(world) {
  const options = {
    kind: 'fix',
    scope: ['src'],
    extraChecks: world.lint === 'none' ? [] : ['lint'],
  };
  const code = world.sourceChanged ? [CHANGED_CODE] : [];
  const run = new Run({ changes: changesOf(world), options, code, testEdits: testEditsOf(world) });
  if (world.followsVerifiedRun) borrowBaseline(run, world);
  run.gather(runnerOf(world));
  AFTERWARDS[world.afterwards](run);
  return run.state;
}
