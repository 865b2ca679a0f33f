import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProcessResult } from '../../process';
import { isPythonProject, namesIn } from '../../project';
import type { RunnerRequest, RunnerResult, RunnerSetup } from '../runner';
import { forgetBytecodeOfCopy } from './bytecode';
import { preparePython } from './environment';
import { explainMissing } from './missing-dependency';
import { parsePythonReport } from './report';

const DIED_ON_IMPORT = /^ModuleNotFoundError: /m;
const MISSING_MODULE = /No module named '(\w+)'/g;

interface PythonRunner {
  name: string;
  /** Tells the hook where to report, and so switches it on. */
  variable: string;
  /** What the output says is wrong with the set-up, when the runner ran no test. */
  setupFault(output: string): string | undefined;
}

/** The hooks report from behind any script, so they are in place in every Python project. */
export async function launchPython(
  request: RunnerRequest,
  runner: PythonRunner,
): Promise<RunnerSetup | undefined> {
  const { root, reportDir, only, filter, showsOutput, invocations } = request;
  if (invocations.length === 0 && !(await isPythonProject(root))) return undefined;
  const { env, path } = await preparePython(request);
  const files = only?.files.map((file) => join(root, file));
  const selection = { root, files, names: only?.names, filter, showsOutput };
  await writeFile(join(reportDir, 'selection.json'), JSON.stringify(selection));
  return {
    env: { ...env, [runner.variable]: reportDir },
    path,
    async read(result) {
      await forgetBytecodeOfCopy(request);
      return readResults(request, runner, result);
    },
  };
}

async function readResults(
  request: RunnerRequest,
  runner: PythonRunner,
  { ending, exitCode, output }: ProcessResult,
): Promise<RunnerResult> {
  const { root, reportDir, invocations } = request;
  const names = (await namesIn(reportDir)).filter((name) => name.endsWith('.jsonl'));
  const texts = await Promise.all(names.map((name) => readFile(join(reportDir, name), 'utf8')));
  const context = { runner: runner.name, roots: request, exited: ending === 'exited' };
  const reports = texts.map((text) => parsePythonReport(text, context));
  const tests = reports.flatMap((report) => report.tests);

  const neverRan = tests.length === 0 && invocations.length > 0;
  // A script of the project's own may die on an import before it reaches the runner.
  const scriptDied =
    tests.length === 0 && exitCode !== 0 && DIED_ON_IMPORT.test(output.slice(-500));
  const printed = neverRan || scriptDied ? missingModulesIn(output) : [];
  const missing = [...printed, ...reports.flatMap((report) => report.missingModules)];
  const folders = [root, ...invocations.map(({ folder }) => join(root, folder))];
  const runnerFault = neverRan ? runner.setupFault(output) : undefined;
  return {
    tests,
    errors: reports.flatMap((report) => report.errors),
    starts: reports.length,
    gap: reports.find((report) => report.gap)?.gap,
    setupFault: runnerFault ?? (await explainMissing(missing, folders)),
    isolatesFiles: false,
  };
}

function missingModulesIn(output: string): string[] {
  return [...output.matchAll(MISSING_MODULE)].map(([, name = '']) => name);
}
