import * as z from 'zod';
import { parseJson } from '../../util/json';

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
const BUILD_FAILED = /^FAIL\s.*\[(build|setup) failed\]/;

const extended = (text: string, more: string): string =>
  text.length < OUTPUT_CHARACTERS || /^(panic|fatal error):/.test(more) ? text + more : text;

/** Sorts the output of `go test -json` by package and test. */
export function readGoEvents(output: string): GoEvents {
  const packages = new Map<string, GoPackageRun>();
  const latest = new Map<string, GoTest>();
  const events = { buildOutput: '', buildFailed: false };
  for (const line of output.split('\n')) {
    const event = line.startsWith('{') ? eventSchema.safeParse(parseJson(line)).data : undefined;
    const {
      Action: action,
      Package: importPath,
      Test: name,
      Output: text = '',
    } = event ?? { Output: `${line}\n` };
    if (name === undefined && BUILD_FAILED.test(text)) events.buildFailed = true;
    if (importPath === undefined) {
      events.buildOutput = extended(events.buildOutput, text);
      continue;
    }
    const run = packages.get(importPath) ?? {
      importPath,
      tests: [],
      output: '',
      closed: false,
      ran: false,
    };
    packages.set(importPath, run);
    if (name === undefined) noteInPackage(run, action, text);
    else if (!name.startsWith('Benchmark')) {
      const key = `${importPath} ${name}`;
      if (action === 'run')
        latest.set(
          key,
          run.tests[run.tests.push({ name, state: 'run', output: '' }) - 1] as GoTest,
        );
      noteInTest(latest.get(key), action, text);
      run.ran = true;
    }
  }
  return { ...events, packages: [...packages.values()] };
}

function noteInPackage(run: GoPackageRun, action: string | undefined, text: string): void {
  if (action === 'pass' || action === 'fail' || action === 'skip') run.verdict = action;
  else if (/^(PASS|FAIL)\r?\n$/.test(text)) run.closed = true;
  else if (/^(ok {2}|FAIL)\t/.test(text)) run.ran ||= !BUILD_FAILED.test(text);
  else run.output = extended(run.output, text);
}

function noteInTest(test: GoTest | undefined, action: string | undefined, text: string): void {
  if (!test) return;
  if (action === 'pass' || action === 'fail' || action === 'skip' || action === 'pause')
    test.state = action;
  else if (action === 'cont') test.state = 'run';
  else if (!/^\s*(=== [A-Z]+ |--- [A-Z]+: )/.test(text)) test.output = extended(test.output, text);
}
