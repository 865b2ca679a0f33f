import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isPythonProject, namesIn } from '../../project';
import type { RunnerSetup, RunnerRequest } from '../runner';
import { bytecodeOf, pythonSettings } from './interpreter';
import { explainMissing } from './missing-dependency';
import { parsePythonReport } from './report';

const DIED_ON_IMPORT = /^ModuleNotFoundError: /m;

interface PythonRunner {
  name: string;
  /** Tells the hook where to report, and so switches it on. */
  variable: string;
  /** What the output says is wrong with the set-up, when the runner ran no test. */
  setupFault(output: string): string | undefined;
}

/** The hooks report from behind any script, so they are in place in every Python project. */
export async function launchPython(
  run: RunnerRequest,
  runner: PythonRunner,
): Promise<RunnerSetup | undefined> {
  const { root, reportDir, only, filter, invocations } = run;
  if (invocations.length === 0 && !(await isPythonProject(root))) return undefined;
  const { env, path } = await pythonSettings(run);
  const selection = {
    root,
    files: only?.files.map((file) => join(root, file)),
    names: only?.names,
    filter,
  };
  await writeFile(join(reportDir, 'selection.json'), JSON.stringify(selection));
  return {
    env: { ...env, [runner.variable]: reportDir },
    path,
    async read({ ending, exitCode, output }) {
      if (root !== run.workspaceRoot) await rm(bytecodeOf(run), { recursive: true, force: true });
      const names = (await namesIn(reportDir)).filter((name) => name.endsWith('.jsonl'));
      const texts = await Promise.all(names.map((name) => readFile(join(reportDir, name), 'utf8')));
      const reports = texts.map((text) =>
        parsePythonReport(text, { runner: runner.name, roots: run, exited: ending === 'exited' }),
      );
      const tests = reports.flatMap((report) => report.tests);
      const neverRan = invocations.length > 0 && tests.length === 0;
      // A script of the project's own may die on an import before it reaches the runner.
      const printed =
        neverRan ||
        (tests.length === 0 && exitCode !== 0 && DIED_ON_IMPORT.test(output.slice(-500)))
          ? [...output.matchAll(/No module named '(\w+)'/g)].map((match) => match[1] ?? '')
          : [];
      const missing = [...printed, ...reports.flatMap((report) => report.missingModules)];
      return {
        tests,
        errors: reports.flatMap((report) => report.errors),
        starts: reports.length,
        gap: reports.find((report) => report.gap)?.gap,
        setupFault:
          (neverRan ? runner.setupFault(output) : undefined) ??
          (await explainMissing(missing, [
            root,
            ...invocations.map(({ folder }) => join(root, folder)),
          ])),
        isolatesFiles: false,
      };
    },
  };
}
