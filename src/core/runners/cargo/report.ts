import { basename, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { TestResult } from '../../domain/tests';
import { memoized } from '../../project';
import { parseJsonAs } from '../../util/json';
import { makeFailure, relativePath, type Roots } from '../failures';
import type { Capture, CaptureResult } from '../interception';
import { buildFailure, locate, testFailure } from './failures';
import { type HarnessTest, readHarnessOutput } from './harness-output';
import { fileOfTest, moduleFilesOf } from './modules';

export const DOCTEST_MARK = '(doctest)';

const artifactSchema = z.object({
  manifest_path: z.string(),
  executable: z.string().nullable(),
  target: z.object({ name: z.string(), src_path: z.string(), doctest: z.boolean() }),
});
type Artifact = z.infer<typeof artifactSchema>;

/** The output of one test binary, or of one crate's doctests. */
interface Section {
  title: string;
  artifact?: Artifact;
  lines: string[];
}

const LINE_END = /\r?\n/;
const HEADER = /^ +(?:Running .*\((.+)\)|Doc-tests (\S+))$/;
const AROUND_TITLE = /^Running (unittests )?| \(.*/g;
const BINARY_FAILED = /^error: (?:doc)?test failed/m;
/** `src/lib.rs - item (line 3)` */
const DOCTEST_NAME = /^(.+?) - (.*?) ?\(line (\d+)\)$/;

/** Cargo's text, with the JSON messages that tell which source each test binary was built from. */
export async function parseCargoOutput(
  { cwd, output }: Capture,
  roots: Roots,
): Promise<CaptureResult> {
  const { buildOutput, sections } = splitOutput(output);
  if (sections.length === 0) return buildFailure(buildOutput, cwd, roots);

  const results: CaptureResult[] = [];
  for (const section of sections) results.push(await readSection(section, cwd, roots));
  return {
    tests: results.flatMap(({ tests }) => tests),
    errors: results.flatMap(({ errors }) => errors),
    gap: results.find(({ gap }) => gap)?.gap,
  };
}

function splitOutput(output: string): { buildOutput: string; sections: Section[] } {
  const artifacts: Artifact[] = [];
  const buildLines: string[] = [];
  const sections: Section[] = [];
  for (const line of stripVTControlCharacters(output).split(LINE_END)) {
    if (line.startsWith('{"reason":')) {
      const artifact = parseJsonAs(artifactSchema, line);
      if (artifact) artifacts.push(artifact);
      continue;
    }
    const opened = sectionOpenedBy(line, artifacts);
    const currentLines = sections.at(-1)?.lines ?? buildLines;
    if (opened) sections.push(opened);
    else currentLines.push(line);
  }
  return { buildOutput: buildLines.join('\n'), sections };
}

function sectionOpenedBy(line: string, artifacts: Artifact[]): Section | undefined {
  const header = HEADER.exec(line.slice(0, 2000));
  if (!header) return undefined;
  const [, executable = '', crate] = header;
  const title = line.trim().replace(AROUND_TITLE, '');
  if (crate) {
    const artifact = artifacts.findLast(
      ({ target }) => target.doctest && crateName(target.name) === crateName(crate),
    );
    return { title, artifact, lines: [] };
  }
  // A line about a binary that Cargo did not build is a test's own output.
  const artifact = artifacts.findLast(
    (built) => basename(built.executable ?? '') === basename(executable),
  );
  return artifact && { title, artifact, lines: [] };
}

function crateName(name: string): string {
  return name.replaceAll('-', '_');
}

async function readSection(section: Section, cwd: string, roots: Roots): Promise<CaptureResult> {
  const { title, artifact, lines } = section;
  const runs = readHarnessOutput(lines);
  const reported = runs.flatMap((run) => run.tests);
  const tests = await testResults(reported, { artifact, cwd, roots });
  const gap = runs.every(({ whole }) => whole)
    ? undefined
    : `The output of ${title} is cut off or garbled: a crash or an exit may have hidden tests.`;

  const text = lines.join('\n');
  const failedAt = text.search(BINARY_FAILED);
  if (failedAt === -1 || tests.some(({ failure }) => failure)) return { tests, errors: [], gap };
  const lastWords = text.slice(0, failedAt).trim().slice(-1500);
  const message = lastWords || `${title} failed outside its tests.`;
  const file = artifact ? relativePath(roots.root, artifact.target.src_path) : '';
  return { tests, errors: [{ file, failure: makeFailure({ kind: 'load', message }, roots) }], gap };
}

async function testResults(
  tests: HarnessTest[],
  { artifact, cwd, roots }: { artifact?: Artifact; cwd: string; roots: Roots },
): Promise<TestResult[]> {
  if (tests.length === 0) return [];
  const folder = artifact ? dirname(artifact.manifest_path) : cwd;
  const modules = await moduleFilesOf(artifact?.target.src_path ?? join(cwd, 'src/lib.rs'));
  const fileAt = memoized((path) => locate(path, folder, roots.root));

  async function identify(name: string): Promise<Pick<TestResult, 'file' | 'name' | 'line'>> {
    const doctest = DOCTEST_NAME.exec(name);
    if (!doctest) return { file: relativePath(roots.root, fileOfTest(modules, name) ?? ''), name };
    // The line stays out of the name, or an edit above the example would rename it.
    const [, path = '', item, line] = doctest;
    return { file: await fileAt(path), name: `${item} ${DOCTEST_MARK}`.trim(), line: Number(line) };
  }

  return Promise.all(
    tests.map(async ({ name, status, output }) => {
      const result: TestResult = { ...(await identify(name)), status };
      if (status === 'failed') result.failure = await testFailure(output, fileAt, roots);
      return result;
    }),
  );
}
