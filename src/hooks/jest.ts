import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  addOptions,
  hasArgument,
  rememberArguments,
  removeArguments,
  removeBail,
  takeOption,
} from './arguments';
import { onModuleLoaded } from './modules';
import { atExit } from './report';
import { textOf } from './test-files';
import type { TestProcess } from './test-process';

const RUNNER = 'jest';
const JEST_COMMAND =
  /\/node_modules\/(jest(-cli)?\/bin\/jest\.js|react-scripts\/scripts\/test\.js)$/;
const RUNS_NO_TESTS = /^--(listTests|showConfig|clearCache|version)$/;
const UPDATE_OPTION = /^(-u|--updateSnapshot|--update-snapshot)(=.*)?$/;
const OVERRULED = /^(--(no-)?ci|--json)(=.*)?$/;
const OVERRULED_IF_NARROWED =
  /^--(coverage|collectCoverage|collect-coverage|passWithNoTests)(=.*)?$/;
const NAME_OPTION = /^(-t|--testNamePattern|--test-name-pattern)(=|$)/;
const FILTER_OPTION = /^--filter(=|$)/;
const MAJOR_VERSION = /"version":\s*"(\d+)/;

/** Has jest write JSON results. Unlike `--reporters`, that keeps the project's own reporters. */
export function watchJest(testProcess: TestProcess): void {
  if (!JEST_COMMAND.test(testProcess.entry) || hasArgument(RUNS_NO_TESTS)) return;
  testProcess.claim(RUNNER);
  const report = testProcess.begin(RUNNER, { isolated: true });
  const resultsFile = `${report.path}.results`;
  removeArguments(UPDATE_OPTION);
  // jest reads its arguments while its command loads. Tests that run in band would see ours.
  onModuleLoaded(JEST_COMMAND, rememberArguments());
  const givenOutput = takeOption('--outputFile');
  const ownResultsFile = givenOutput && resolve(givenOutput);

  removeBail();
  removeArguments(OVERRULED);
  addOptions('--json', `--outputFile=${resultsFile}`, '--testLocationInResults');
  addOptions('--ci', '--bail=0', '--watchman=false');
  if (testProcess.selection.isNarrowed) narrow(testProcess, `${report.path}.filter.cjs`);

  atExit(() => {
    if (!existsSync(resultsFile)) return;
    const json = readFileSync(resultsFile, 'utf8');
    rmSync(resultsFile);
    report.add({ type: 'native', text: json });
    report.add({ type: 'end' });
    if (ownResultsFile) writeFileSync(ownResultsFile, json);
  });
}

function narrow({ selection, settings, entry }: TestProcess, filterFile: string): void {
  removeArguments(OVERRULED_IF_NARROWED);
  addOptions('--passWithNoTests', '--coverage=false');
  const pattern = selection.namePattern();
  if (pattern && !hasArgument(NAME_OPTION)) addOptions(`--testNamePattern=${pattern}`);
  if (!settings.files || hasArgument(FILTER_OPTION)) return;

  // A filter picks among the files that jest would run, where a path would add to the script's.
  const files = settings.files.map((file) => join(settings.root, file));
  writeFileSync(filterFile, filterModule(files, entry));
  addOptions(`--filter=${filterFile}`);
}

function filterModule(files: string[], entry: string): string {
  const manifest = textOf(join(dirname(entry), '../package.json'));
  const major = Number(MAJOR_VERSION.exec(manifest)?.[1]);
  // jest 30 takes paths, and earlier versions objects.
  const item = major >= 30 && !entry.includes('react-scripts') ? 'test' : '({ test })';
  return `const files = ${JSON.stringify(files)};
module.exports = async (all) => ({
  filtered: all.filter((test) => files.includes(test)).map((test) => ${item}),
});
`;
}
