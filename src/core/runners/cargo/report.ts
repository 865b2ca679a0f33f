import { basename, dirname, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { TestFailure, TestResult } from '../../domain/tests';
import { makeFailure, relativePath, type Roots } from '../failures';
import { isInside } from '../../util/paths';
import { ancestorsOf, findAsync, memoized } from '../../project/folders';
import type { Capture, CaptureResult } from '../interception';
import { isFile } from '../../project/project-files';
import { parseJson } from '../../util/json';
import { readHarnessOutput, type HarnessTest } from './harness-output';
import { fileOfTest, moduleFilesOf } from './modules';

export const DOCTEST_MARK = '(doctest)';

const artifactSchema = z.object({
  manifest_path: z.string(),
  executable: z.string().nullable(),
  target: z.object({ name: z.string(), src_path: z.string(), doctest: z.boolean() }),
});
type Artifact = z.infer<typeof artifactSchema>;

const HEADER = /^ +(?:Running .*\((.+)\)|Doc-tests (\S+))$/;
const NOT_INSTALLED =
  /^error: (failed to (download|get `|load source|fetch)|no matching package|linker `.*` not found|toolchain '.*' is not installed|rustup could not|rustc \S+ is not supported).*/m;
const MISSING_SYMBOL = /^error\[E0(061|412|422|425|432|433|560|599|603|609|616|624)\]/m;

/** Cargo's text, with the JSON messages that tell which source each test binary was built from. */
export async function parseCargoOutput(
  { cwd, output }: Capture,
  roots: Roots,
): Promise<CaptureResult> {
  const artifacts: Artifact[] = [];
  const sections: { title: string; artifact?: Artifact; lines: string[] }[] = [
    { title: '', lines: [] },
  ];
  for (const line of stripVTControlCharacters(output).split(/\r?\n/)) {
    const [, executable, crate] = HEADER.exec(line.slice(0, 2000)) ?? [];
    const isOf = ({ executable: built, target }: Artifact): boolean =>
      crate
        ? target.doctest && target.name.replaceAll('-', '_') === crate.replaceAll('-', '_')
        : basename(built ?? '') === basename(executable ?? '');
    const artifact = (executable ?? crate) ? artifacts.findLast(isOf) : undefined;
    if (line.startsWith('{"reason":'))
      artifacts.push(...[artifactSchema.safeParse(parseJson(line)).data ?? []].flat());
    else if (artifact || crate)
      sections.push({
        title: line.trim().replace(/^Running (unittests )?| \(.*/g, ''),
        artifact,
        lines: [],
      });
    else sections.at(-1)?.lines.push(line);
  }
  const [build, ...binaries] = sections;
  if (binaries.length === 0) return buildFailure(build?.lines.join('\n') ?? '', cwd, roots);

  const result: CaptureResult = { tests: [], errors: [] };
  for (const { title, artifact, lines } of binaries) {
    const runs = readHarnessOutput(lines);
    const tests = await placed(
      runs.flatMap((run) => run.tests),
      { artifact, cwd, roots },
    );
    result.tests = result.tests.concat(tests);
    if (runs.some(({ whole }) => !whole))
      result.gap ??= `The output of ${title} is cut off or garbled: a crash or an exit may have hidden tests.`;
    if (
      !tests.some(({ failure }) => failure) &&
      lines.some((line) => /^error: (doc)?test failed/.test(line))
    ) {
      const message =
        lines
          .join('\n')
          .split(/^error: (?:doc)?test failed/m)[0]
          ?.trim()
          .slice(-1500) || `${title} failed outside its tests.`;
      result.errors.push({
        file: artifact ? relativePath(roots.root, artifact.target.src_path) : '',
        failure: makeFailure({ kind: 'load', message }, roots),
      });
    }
  }
  return result;
}

/** Cargo prints paths relative to the top of its workspace, which is this folder or one above. */
async function locate(path: string, from: string, root: string): Promise<string> {
  const candidates = ancestorsOf(from)
    .filter((folder) => isInside(relativePath(root, folder)))
    .reverse()
    .map((folder) => resolve(folder, path));
  const ownFirst = [
    ...candidates.filter((file) => isInside(relativePath(from, file))),
    ...candidates,
  ];
  return relativePath(root, (await findAsync(ownFirst, isFile)) ?? resolve(from, path));
}

async function placed(
  tests: HarnessTest[],
  { artifact, cwd, roots }: { artifact?: Artifact; cwd: string; roots: Roots },
): Promise<TestResult[]> {
  const folder = artifact ? dirname(artifact.manifest_path) : cwd;
  const modules = await moduleFilesOf(artifact?.target.src_path ?? join(cwd, 'src/lib.rs'));
  const fileAt = memoized((path) => locate(path, folder, roots.root));
  return Promise.all(
    tests.map(async ({ name, status, output }): Promise<TestResult> => {
      const [, path, item, line] = /^(.+?) - (.*?) ?\(line (\d+)\)$/.exec(name) ?? [];
      const ref =
        path === undefined
          ? { file: relativePath(roots.root, fileOfTest(modules, name) ?? ''), name }
          : {
              file: await fileAt(path),
              name: `${item} ${DOCTEST_MARK}`.trim(),
              line: Number(line),
            };
      return {
        ...ref,
        status,
        ...(status === 'failed' && { failure: await failureOf(output, fileAt, roots) }),
      };
    }),
  );
}

async function failureOf(
  output: string,
  fileAt: (path: string) => Promise<string>,
  roots: Roots,
): Promise<TestFailure> {
  const panic = /^thread '.*panicked at (.+):(\d+):\d+:?$/m.exec(output);
  const said = panic ? output.slice(panic.index + panic[0].length) : output;
  const message =
    (said.split(/^(?:note: run with `RUST_BACKTRACE|stack backtrace:)/m)[0] ?? '')
      .trim()
      .replace(/^ *\d+ +\|/gm, ' |') || 'Failed with no message.';
  if (output.includes("Couldn't compile the test"))
    return makeFailure(
      { kind: MISSING_SYMBOL.test(output) ? 'missing-symbol' : 'load', message },
      roots,
    );
  const file = panic && (await fileAt(panic[1] ?? ''));
  return makeFailure(
    {
      kind:
        /^snapshot assertion for /m.test(message) && /^Snapshot file: /m.test(output)
          ? 'snapshot'
          : 'failure',
      message,
      detail: panic ? output.slice(0, panic.index).trim().slice(-1500) : undefined,
      location: file && isInside(file) ? { file, line: Number(panic[2]) } : undefined,
    },
    roots,
  );
}

async function buildFailure(output: string, cwd: string, roots: Roots): Promise<CaptureResult> {
  const blocks = output
    .split(/^(?=error|warning| {2,}Compiling )/m)
    .filter((block) => /^error(?!: (could not compile|aborting))/.test(block));
  if (!/^error/m.test(output)) return { tests: [], errors: [] };
  const errors = await Promise.all(
    [...new Set(blocks.map((block) => block.trim()))].slice(0, 20).map(async (block) => {
      const [, path, line] = /^ *--> (.+):(\d+):\d+$/m.exec(block) ?? [];
      const location =
        path === undefined
          ? undefined
          : { file: await locate(path, cwd, roots.root), line: Number(line) };
      const [message = '', ...rest] = block.split('\n');
      const failure = makeFailure(
        {
          kind: MISSING_SYMBOL.test(block) ? 'missing-symbol' : 'load',
          message,
          detail: rest.join('\n'),
          location,
        },
        roots,
      );
      return { file: location?.file ?? '', failure };
    }),
  );
  const lacking = NOT_INSTALLED.exec(output)?.[0].slice('error: '.length, 300);
  return {
    tests: [],
    errors,
    gap: 'cargo could not build the tests.',
    setupFault: lacking && `Cargo lacks something that the project needs: ${lacking}`,
  };
}
