import { EventEmitter } from 'node:events';
import { type TestProcess, type Spawn, variableOf } from './host';
import { TestTree } from './node-test-tree';
import { NAME_SEPARATOR } from './protocol';
import { atExit, describeThrown, type Report } from './report';
import { declaresTests, escapePattern, textOf } from './selection';

const RUNNER = 'node:test';
const IMPORTS_NODE_TEST = /(from|require\(|import\(?)\s*['"]node:test['"]/;

type TestsStream = EventEmitter & { push: (event: { data?: { name?: string } } | null) => boolean };

/**
 * Listens to the runner's event stream inside each process. Reporter flags would clash with a script's own, and the
 * parent cannot tell a file that called `process.exit(0)` from one that passed.
 */
export function watchNodeTest(host: TestProcess): void {
  const isChild = process.env.NODE_TEST_CONTEXT?.startsWith('child') === true;
  if (isChild) host.hide();
  if (!isChild && process.execArgv.includes('--test')) watchParent(host);
  else if (
    isChild ||
    (host.selection.isOwn(host.entry) && IMPORTS_NODE_TEST.test(textOf(host.entry)))
  ) {
    const tree = watchFile(host, isChild);
    onTestsStream((stream) => host.claim(RUNNER) && tree.listenTo(stream));
  } else onTestsStream((stream) => host.claim(RUNNER) && watchFile(host, false).listenTo(stream));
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
    if (found || (this.constructor as { name: string } | undefined)?.name !== 'TestsStream') return;
    found = true;
    listener(this);
  };
}

/** `node --test`, which starts a child for each file. */
function watchParent(host: TestProcess): void {
  host.claim(RUNNER);
  const sharesProcess = process.execArgv.some((option) => /test-isolation=none/.test(option));
  const report = host.begin(RUNNER, { isolated: !sharesProcess });
  const left = superviseChildren(host, report);
  const tree = new TestTree(host, report, undefined);
  onTestsStream((stream) => {
    if (sharesProcess) tree.listenTo(stream);
    // Reporters would show each file that was left out as a passing test.
    const push = stream.push.bind(stream);
    stream.push = (event) =>
      (event?.data?.name !== undefined && left.has(event.data.name)) || push(event);
  });
  atExit(({ natural }) => {
    tree.flush();
    if (natural || process.execArgv.includes('--test-force-exit')) report.add({ type: 'end' });
  });
}

/** Returns the files that were left out, as it learns of them. */
function superviseChildren(host: TestProcess, report: Report, onChild?: () => void): Set<string> {
  const left = new Set<string>();
  host.onSpawn((spawn) => {
    const file = spawn.args.at(-1);
    if (!variableOf(spawn, 'NODE_TEST_CONTEXT') || !file) return;
    onChild?.();
    if (host.selection.needsRunning(file)) {
      report.add({ type: 'awaited', file: host.selection.nameOf(file) });
      host.passHooksTo(spawn);
      spawn.args = [
        ...spawn.args.slice(0, -1).filter((option) => option !== '--test-update-snapshots'),
        ...namePatterns(host, spawn),
        file,
      ];
    } else {
      left.add(file);
      const args =
        process.platform === 'win32'
          ? ['cmd.exe', '/d', '/c', 'exit', '0']
          : ['/bin/sh', '-c', ':'];
      Object.assign(spawn, { file: args[0], args });
    }
  });
  return left;
}

/** Node matches each level's own name. Patterns add up, so ours would widen those that a script has. */
function namePatterns({ settings: { names, filter } }: TestProcess, spawn: Spawn): string[] {
  if (spawn.args.some((option) => option.startsWith('--test-name-pattern'))) return [];
  const lastPart = filter?.split(NAME_SEPARATOR).at(-1);
  const levels = new Set(names?.flatMap((name) => [name, ...name.split(NAME_SEPARATOR)]));
  const patterns =
    lastPart === undefined
      ? [...levels].map((name) => `/^${escapePattern(name)}$/`)
      : [`/${escapePattern(lastPart)}/i`];
  return patterns.some((pattern) => /[\0\n\r]/.test(pattern))
    ? []
    : patterns.map((pattern) => `--test-name-pattern=${pattern}`);
}

/** A test file, under `node --test` or run as a script, or a script that calls `run()`. */
function watchFile(host: TestProcess, isChild: boolean): TestTree {
  const { selection, entry } = host;
  const file = selection.nameOf(entry);
  const report = host.begin(RUNNER, { worker: isChild, isolated: true, file });
  const tree = new TestTree(host, report, entry);
  if (!isChild) {
    const hasTests = selection.isOwn(entry) && declaresTests(entry);
    if (hasTests && !selection.needsRunning(entry)) {
      report.add({ type: 'end' });
      process.exit(0);
    }
    if (!hasTests) superviseChildren(host, report, () => (tree.isRunner = true));
  }
  // When the runner throws an exception on, Node ends without an exit event.
  process.on('uncaughtExceptionMonitor', (error) =>
    report.add({ type: 'uncaught', thrown: describeThrown(error) }),
  );
  atExit(({ code, natural, uncaught }) => {
    tree.flush();
    // A file that could not be loaded is an error of that file, and hides nothing in the others.
    const didNotLoad = uncaught && !natural && !tree.isComplete && !tree.hasBegun;
    if (didNotLoad) report.add({ type: 'error', file, thrown: uncaught, loading: true });
    else if (
      code !== 0 &&
      !tree.hasFailed &&
      (natural || tree.isComplete) &&
      !tree.isRunner &&
      host.isFreeFor(RUNNER)
    ) {
      report.add({
        type: 'error',
        file,
        thrown: { message: `The file's process exited with status ${code}.` },
        loading: true,
      });
    }
    if (natural || tree.isComplete || didNotLoad) report.add({ type: 'end' });
  });
  return tree;
}
