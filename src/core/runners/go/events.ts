import * as z from 'zod';
import { parseJsonAs } from '../../util/json';

export interface GoTest {
  name: string;
  state: 'run' | 'pause' | 'pass' | 'fail' | 'skip';
  output: string;
}

export interface GoPackageRun {
  importPath: string;
  tests: GoTest[];
  /** What was printed outside any test. */
  output: string;
  /** `undefined`: the output stops before the package's end. */
  verdict?: 'pass' | 'fail' | 'skip';
  /** The test binary printed its closing PASS or FAIL, so nothing ended it early. */
  closed: boolean;
  /** The test binary was started. */
  ran: boolean;
}

export interface GoEvents {
  packages: GoPackageRun[];
  /** From the compiler, vet and the go command itself. */
  buildOutput: string;
  buildFailed: boolean;
}

const OUTPUT_CHARACTERS = 16_000;
const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  Test: z.string().optional(),
  Output: z.string().optional(),
});
type GoEvent = z.infer<typeof eventSchema>;

const BUILD_FAILED = /^FAIL\s.*\[(build|setup) failed\]/;
const CRASH = /^(panic|fatal error):/;
const CLOSING_LINE = /^(PASS|FAIL)\r?\n$/;
const PACKAGE_SUMMARY = /^(ok {2}|FAIL)\t/;
/** `=== RUN` and `--- FAIL:`, which the events repeat. */
const PROGRESS_LINE = /^\s*(=== [A-Z]+ |--- [A-Z]+: )/;

/** Sorts the output of `go test -json` by package and test. */
export function readGoEvents(output: string): GoEvents {
  const packages = new Map<string, GoPackageRun>();
  // With `-count`, a test runs more than once.
  const latest = new Map<string, GoTest>();
  let buildOutput = '';
  let buildFailed = false;
  for (const line of output.split('\n')) {
    const { Action: action, Package: importPath, Test: name, Output: text = '' } = eventOf(line);
    if (name === undefined && BUILD_FAILED.test(text)) buildFailed = true;
    if (importPath === undefined) {
      buildOutput = extended(buildOutput, text);
      continue;
    }
    const run = packages.get(importPath) ?? emptyRun(importPath);
    packages.set(importPath, run);
    if (name === undefined) {
      noteInPackage(run, action, text);
      continue;
    }
    if (name.startsWith('Benchmark')) continue;

    run.ran = true;
    const key = `${importPath} ${name}`;
    if (action === 'run') {
      const started: GoTest = { name, state: 'run', output: '' };
      run.tests.push(started);
      latest.set(key, started);
    }
    const test = latest.get(key);
    if (test) noteInTest(test, action, text);
  }
  return { buildOutput, buildFailed, packages: [...packages.values()] };
}

/** A line that is not JSON is output of the go command itself. */
function eventOf(line: string): GoEvent {
  const event = line.startsWith('{') ? parseJsonAs(eventSchema, line) : undefined;
  return event ?? { Action: 'output', Output: `${line}\n` };
}

function emptyRun(importPath: string): GoPackageRun {
  return { importPath, tests: [], output: '', closed: false, ran: false };
}

function noteInPackage(run: GoPackageRun, action: string, text: string): void {
  if (isVerdict(action)) run.verdict = action;
  else if (CLOSING_LINE.test(text)) run.closed = true;
  else if (PACKAGE_SUMMARY.test(text)) run.ran ||= !BUILD_FAILED.test(text);
  else run.output = extended(run.output, text);
}

function noteInTest(test: GoTest, action: string, text: string): void {
  if (isVerdict(action) || action === 'pause') test.state = action;
  else if (action === 'cont') test.state = 'run';
  else if (!PROGRESS_LINE.test(text)) test.output = extended(test.output, text);
}

function isVerdict(action: string): action is 'pass' | 'fail' | 'skip' {
  return action === 'pass' || action === 'fail' || action === 'skip';
}

/** Past the limit, only the line that names a crash is kept. */
function extended(text: string, more: string): string {
  return text.length < OUTPUT_CHARACTERS || CRASH.test(more) ? text + more : text;
}
