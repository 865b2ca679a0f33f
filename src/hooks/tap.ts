import { atExit } from './report';
import { declaresTests, gathersFiles } from './test-files';
import type { TestProcess } from './test-process';

const RUNNER = 'tap';
const TAP_COMMAND =
  /\/node_modules\/(tap\/(bin\/run\.js|dist\/esm\/run\.mjs)|@tapjs\/run\/dist\/esm\/index\.js)$/;
const IMPORTS_TAP = /(from|require\()\s*['"]tap['"]/;
const PLAN = /^1\.\.\d/m;

type Write = (chunk: string | Uint8Array, ...rest: unknown[]) => boolean;

/** node-tap runs each file in a process of its own, whose output is copied into its report. */
export function watchTap(testProcess: TestProcess): void {
  const { entry, selection } = testProcess;
  delete process.env.TAP_SNAPSHOT;
  const isWorker = process.env.TAP_CHILD_ID !== undefined && selection.isOwn(entry);
  if (TAP_COMMAND.test(entry)) watchCommand(testProcess);
  else if (isWorker || testProcess.runsOwnFileWith(IMPORTS_TAP)) watchFile(testProcess, isWorker);
}

function watchCommand(testProcess: TestProcess): void {
  // It is not claimed: some versions start themselves again under a coverage tool.
  const report = testProcess.begin(RUNNER, { isolated: true });
  atExit(() => report.add({ type: 'end' }));
}

function watchFile(testProcess: TestProcess, worker: boolean): void {
  const { entry, selection } = testProcess;
  if (!selection.needsRunning(entry) && (worker || declaresTests(entry))) {
    if (!worker) testProcess.begin(RUNNER, { isolated: true }).add({ type: 'end' });
    process.stdout.write('TAP version 13\n1..0 # SKIP not selected\n');
    process.exit(0);
  }
  if (!testProcess.claim(RUNNER)) return;
  const file = selection.nameOf(entry);
  const report = testProcess.begin(RUNNER, { worker, isolated: !gathersFiles(entry), file });
  let hasPlan = false;
  const write = process.stdout.write.bind(process.stdout) as Write;
  process.stdout.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const text = typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString();
    hasPlan ||= PLAN.test(text);
    report.add({ type: 'native', text });
    return write(chunk, ...rest);
  };
  atExit(({ natural, uncaught }) => {
    if (uncaught && !natural) report.add({ type: 'error', file, thrown: uncaught, loading: true });
    // A plan that tap writes during an exit counts whatever has run so far.
    if (natural || hasPlan || uncaught) report.add({ type: 'end' });
  });
}
