import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { changeArguments, type TestProcess, takeBail } from './host';
import { atExit } from './report';
import { textOf } from './selection';

const RUNNER = 'jest';
const JEST_COMMAND =
  /\/node_modules\/(jest(-cli)?\/bin\/jest\.js|react-scripts\/scripts\/test\.js)$/;

/** Has jest write its JSON results beside the report. Unlike `--reporters`, that leaves the project's reporters as they are. */
export function watchJest(host: TestProcess): void {
  if (
    !JEST_COMMAND.test(host.entry) ||
    process.argv.some((argument) => /^--(listTests|showConfig|clearCache|version)$/.test(argument))
  )
    return;
  host.claim(RUNNER);
  const report = host.begin(RUNNER, { isolated: true });
  const results = `${report.path}.results`;
  const wanted = takeOption('--outputFile');
  const narrowed = narrowing(host, report.path);
  takeBail();
  changeArguments({
    remove: /^(-u|--updateSnapshot|--update-snapshot|--(no-)?ci|--json)(=.*)?$/,
    add: [
      '--json',
      `--outputFile=${results}`,
      '--testLocationInResults',
      '--ci',
      '--bail=0',
      '--watchman=false',
      ...narrowed,
    ],
  });
  atExit(() => {
    if (!existsSync(results)) return;
    const json = readFileSync(results, 'utf8');
    rmSync(results);
    report.add({ type: 'native', text: json });
    report.add({ type: 'end' });
    if (wanted) writeFileSync(wanted, json);
  });
}

/** Removes an option with a value from the arguments, and returns the value as a path. */
function takeOption(name: string): string | undefined {
  const at = process.argv.findIndex(
    (argument) => argument === name || argument.startsWith(`${name}=`),
  );
  if (at < 0) return undefined;
  const [option = '', value = option.slice(name.length + 1)] = process.argv.splice(
    at,
    process.argv[at] === name ? 2 : 1,
  );
  return resolve(value);
}

/** `--filter` picks among the files that jest would run anyway, where a path argument would add to the script's own. */
function narrowing({ selection, settings, entry }: TestProcess, reportPath: string): string[] {
  if (!selection.isNarrowed) return [];
  const options = ['--passWithNoTests', '--coverage=false'];
  changeArguments({
    remove: /^--(coverage|collectCoverage|collect-coverage|passWithNoTests)(=.*)?$/,
    add: [],
  });
  const has = (option: RegExp): boolean => process.argv.some((argument) => option.test(argument));
  const pattern = selection.namePattern();
  if (pattern && !has(/^(-t|--testNamePattern|--test-name-pattern)(=|$)/))
    options.push(`--testNamePattern=${pattern}`);
  if (!settings.files || has(/^--filter(=|$)/)) return options;

  const major = Number(
    /"version":\s*"(\d+)/.exec(textOf(join(dirname(entry), '../package.json')))?.[1],
  );
  const files = JSON.stringify(settings.files.map((file) => join(settings.root, file)));
  // jest 30 takes paths, and earlier versions objects.
  const item = major >= 30 && !entry.includes('react-scripts') ? 'test' : '({ test })';
  const filter = `${reportPath}.filter.cjs`;
  writeFileSync(
    filter,
    `module.exports = async (all) => ({ filtered: all.filter((test) => ${files}.includes(test)).map((test) => ${item}) });\n`,
  );
  return [...options, `--filter=${filter}`];
}
