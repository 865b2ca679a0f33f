import type { TestProcess } from './host';
import { atExit } from './report';
import { declaresTests, gathersFiles, textOf } from './selection';

const RUNNER = 'tap';
const TAP_COMMAND =
  /\/node_modules\/(tap\/(bin\/run\.js|dist\/esm\/run\.mjs)|@tapjs\/run\/dist\/esm\/index\.js)$/;
const IMPORTS_TAP = /(from|require\()\s*['"]tap['"]/;

/** node-tap runs each file in a process of its own, whose standard output is copied into its report. */
export function watchTap(host: TestProcess): void {
  const { entry, selection } = host;
  delete process.env.TAP_SNAPSHOT;
  if (TAP_COMMAND.test(entry)) watchCommand(host);
  else if (process.env.TAP_CHILD_ID !== undefined && selection.isOwn(entry)) watchFile(host, true);
  else if (selection.isOwn(entry) && IMPORTS_TAP.test(textOf(entry))) watchFile(host, false);
}

function watchCommand(host: TestProcess): void {
  // Some versions start themselves again under a coverage tool, so the hooks stay on for its children.
  const report = host.begin(RUNNER, { isolated: true });
  atExit(() => report.add({ type: 'end' }));
}

function watchFile(host: TestProcess, worker: boolean): void {
  const { entry, selection } = host;
  if (!selection.needsRunning(entry) && (worker || declaresTests(entry))) {
    if (!worker) host.begin(RUNNER, { isolated: true }).add({ type: 'end' });
    process.stdout.write('TAP version 13\n1..0 # SKIP not selected\n');
    process.exit(0);
  }
  if (!host.claim(RUNNER)) return;
  const file = selection.nameOf(entry);
  const report = host.begin(RUNNER, { worker, isolated: !gathersFiles(entry), file });
  let hasPlan = false;
  const write = process.stdout.write.bind(process.stdout) as (
    chunk: string | Uint8Array,
    ...rest: unknown[]
  ) => boolean;
  process.stdout.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const text = typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString();
    hasPlan ||= /^1\.\.\d/m.test(text);
    report.add({ type: 'native', text });
    return write(chunk, ...rest);
  };
  atExit(({ natural, uncaught }) => {
    if (uncaught && !natural) report.add({ type: 'error', file, thrown: uncaught, loading: true });
    // A plan that tap writes during an exit counts whatever has run so far.
    if (natural || hasPlan || uncaught) report.add({ type: 'end' });
  });
}
