import { EventEmitter } from 'node:events';
import { TestTree } from './node-test-tree';
import { NAME_SEPARATOR } from './protocol';
import { atExit, describeThrown, type Report } from './report';
import { escapePattern } from './selection';
import { declaresTests } from './test-files';
import { type Spawn, type TestProcess, variableOf } from './test-process';

const RUNNER = 'node:test';
const IMPORTS_NODE_TEST = /(from|require\(|import\(?)\s*['"]node:test['"]/;
const NO_ISOLATION = /test-isolation[= ]none/;
const UNFIT_FOR_ARGUMENT = /[\0\n\r]/;
const DO_NOTHING =
  process.platform === 'win32'
    ? { file: 'cmd.exe', args: ['/d', '/c', 'exit', '0'] }
    : { file: '/bin/sh', args: ['-c', ':'] };

type TestsStream = EventEmitter & { push: (event: { data?: { name?: string } } | null) => boolean };

/**
 * Listens to the runner's event stream inside each process. Reporter flags would clash with a
 * script's own, and the parent cannot tell a file that called `process.exit(0)` from a pass.
 */
export function watchNodeTest(testProcess: TestProcess): void {
  const isChild = process.env.NODE_TEST_CONTEXT?.startsWith('child') === true;
  if (isChild) {
    testProcess.hide();
  } else if (process.execArgv.includes('--test')) {
    watchParent(testProcess);
    return;
  }
  // A known test file reports from the start, so that an exit before its first test is seen.
  const isTestFile = isChild || testProcess.runsOwnFileWith(IMPORTS_NODE_TEST);
  const earlyTree = isTestFile ? watchFile(testProcess, isChild) : undefined;
  onTestsStream((stream) => {
    if (!testProcess.claim(RUNNER)) return;
    const tree = earlyTree ?? watchFile(testProcess, isChild);
    tree.listenTo(stream);
  });
}

/** Node does not export the stream, but like every emitter it passes through `EventEmitter.init`. */
function onTestsStream(listener: (stream: TestsStream) => void): void {
  const emitter = EventEmitter as unknown as {
    init: (this: TestsStream, options: unknown) => void;
  };
  const original = emitter.init;
  let found = false;
  emitter.init = function init(options) {
    original.call(this, options);
    if (found || !isTestsStream(this)) return;
    found = true;
    listener(this);
  };
}

/** Without isolation, Node makes the stream before it loads the hooks. Its first event shows it. */
function onFirstTestEvent(listener: (stream: TestsStream) => void): void {
  const prototype = EventEmitter.prototype as unknown as {
    emit: (this: TestsStream, ...args: unknown[]) => boolean;
  };
  const original = prototype.emit;
  let found = false;
  prototype.emit = function emit(...args) {
    if (!found && isTestsStream(this)) {
      found = true;
      listener(this);
    }
    return original.apply(this, args);
  };
}

function isTestsStream(emitter: object | undefined): boolean {
  return (emitter?.constructor as { name: string } | undefined)?.name === 'TestsStream';
}

/** `node --test`, which starts a child for each file. */
function watchParent(testProcess: TestProcess): void {
  testProcess.claim(RUNNER);
  const sharesProcess = NO_ISOLATION.test(process.execArgv.join(' '));
  const report = testProcess.begin(RUNNER, { isolated: !sharesProcess });
  const leftOut = superviseChildren(testProcess, report);
  const tree = new TestTree(testProcess, report, undefined);
  if (sharesProcess) onFirstTestEvent((stream) => tree.listenTo(stream));
  onTestsStream((stream) => {
    // Reporters would show each file that was left out as a passing test.
    const push = stream.push.bind(stream);
    stream.push = (event) => {
      const name = event?.data?.name;
      if (name !== undefined && leftOut.has(name)) return true;
      return push(event);
    };
  });
  atExit(({ natural }) => {
    tree.flush();
    if (natural || process.execArgv.includes('--test-force-exit')) report.add({ type: 'end' });
  });
}

/** Returns the files that were left out, as it learns of them. */
function superviseChildren(
  testProcess: TestProcess,
  report: Report,
  onChild?: () => void,
): Set<string> {
  const { selection } = testProcess;
  const leftOut = new Set<string>();
  testProcess.onSpawn((spawn) => {
    const file = spawn.args.at(-1);
    if (!variableOf(spawn, 'NODE_TEST_CONTEXT') || !file) return;
    onChild?.();
    if (!selection.needsRunning(file)) {
      leftOut.add(file);
      spawn.file = DO_NOTHING.file;
      spawn.args = [DO_NOTHING.file, ...DO_NOTHING.args];
      return;
    }
    report.add({ type: 'awaited', file: selection.nameOf(file) });
    testProcess.passHooksTo(spawn);
    const kept = spawn.args.slice(0, -1).filter((option) => option !== '--test-update-snapshots');
    spawn.args = [...kept, ...nameOptions(testProcess, spawn), file];
  });
  return leftOut;
}

function nameOptions(testProcess: TestProcess, spawn: Spawn): string[] {
  // Patterns add up, so ours would widen those that a script has.
  if (spawn.args.some((option) => option.startsWith('--test-name-pattern'))) return [];
  const patterns = namePatterns(testProcess);
  if (patterns.some((pattern) => UNFIT_FOR_ARGUMENT.test(pattern))) return [];
  return patterns.map((pattern) => `--test-name-pattern=${pattern}`);
}

/** Node matches each level's own name. */
function namePatterns({ settings: { names = [], filter } }: TestProcess): string[] {
  const lastLevel = filter?.split(NAME_SEPARATOR).at(-1);
  if (lastLevel !== undefined) return [`/${escapePattern(lastLevel)}/i`];
  const levels = new Set(names.flatMap((name) => [name, ...name.split(NAME_SEPARATOR)]));
  return Array.from(levels, (name) => `/^${escapePattern(name)}$/`);
}

/** A test file, under `node --test` or run as a script, or a script that calls `run()`. */
function watchFile(testProcess: TestProcess, isChild: boolean): TestTree {
  const { selection, entry } = testProcess;
  const file = selection.nameOf(entry);
  const report = testProcess.begin(RUNNER, { worker: isChild, isolated: true, file });
  const tree = new TestTree(testProcess, report, entry);
  if (!isChild) superviseScript(testProcess, report, tree);

  // When the runner throws an exception on, Node ends without an exit event.
  process.on('uncaughtExceptionMonitor', (error) => {
    report.add({ type: 'uncaught', thrown: describeThrown(error) });
  });
  atExit(({ code, natural, uncaught }) => {
    tree.flush();
    const hasFinished = natural || tree.isComplete;
    if (hasFinished) {
      const isExplained = tree.hasFailed || tree.isRunner || !testProcess.isFreeFor(RUNNER);
      if (code !== 0 && !isExplained) {
        const thrown = { message: `The file's process exited with status ${code}.` };
        report.add({ type: 'error', file, thrown, loading: true });
      }
      report.add({ type: 'end' });
    } else if (uncaught && !tree.hasBegun) {
      // A file that did not load is an error of that file, and hides nothing in the others.
      report.add({ type: 'error', file, thrown: uncaught, loading: true });
      report.add({ type: 'end' });
    }
  });
  return tree;
}

/** With no parent to do it, a script narrows the run by itself. */
function superviseScript(testProcess: TestProcess, report: Report, tree: TestTree): void {
  const { selection, entry } = testProcess;
  const hasTests = selection.isOwn(entry) && declaresTests(entry);
  if (!hasTests) {
    superviseChildren(testProcess, report, () => {
      tree.isRunner = true;
    });
  } else if (!selection.needsRunning(entry)) {
    report.add({ type: 'end' });
    process.exit(0);
  }
}
