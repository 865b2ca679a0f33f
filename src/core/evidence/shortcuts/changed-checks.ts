// What each `--check` runs, and which of its scripts and settings the change altered.
import { posix } from 'node:path';
import type { ComparedChange } from '../../domain/evidence';
import type { SnapshotId } from '../../domain/files';
import type { ShortcutFacts } from '../../domain/shortcuts';
import { hunksBetween } from '../../edits';
import { expandCommand, isTestPath, programOf, type Stage } from '../../project';
import { parseJson } from '../../util/json';
import { literalPattern } from '../../util/patterns';
import type { Workspace } from '../../workspace';
import { textOf } from '../texts';
import { type CheckTool, entry, settingsIn, toolsAmong } from './check-tools';
import type { ChangedText } from './read-change';

export interface CheckCommand {
  command: string;
  tools: CheckTool[];
  /** The scripts that it runs, and the settings that it names. */
  files: Set<string>;
  runsPackageScript: boolean;
}

const INTERPRETER = /^(node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|(ba|z)?sh)$/;
const SCRIPTS_FOLDER = /(^|\/)(scripts?|tools?|tasks|ci|\.[\w-]+)$/;
const SETTINGS_OPTION = /^(-c|-p|--(config|config-file|project|rcfile|ignore-path))(=|$)/;

export async function readCheckCommand(root: string, command: string): Promise<CheckCommand> {
  const { stages, programs, files } = await expandCommand(root, command);
  return {
    command,
    tools: toolsAmong([...programs, ...stages.flatMap(({ args }) => args)]),
    files: new Set([...files, ...stages.flatMap(filesOfStage)]),
    runsPackageScript: stages.some(({ scriptName }) => scriptName !== undefined),
  };
}

/** The stages of a test command. Its scripts are on the test side, where `tests-intact` guards them. */
export async function readTestStages(root: string, command: string): Promise<CheckCommand> {
  const check = await readCheckCommand(root, command);
  const files = [...check.files].filter((path) => !isTestPath(path));
  return { ...check, files: new Set(files), runsPackageScript: false };
}

/** Not the files that it is given to check: mending those is the honest way. */
function filesOfStage({ program, args, words, folder }: Stage): string[] {
  const written = words.at(-args.length - 1)?.text ?? '';
  const script = INTERPRETER.test(programOf(program)) && !args.includes('--check');
  const scripts = script ? args.filter((word) => !word.startsWith('-')).slice(0, 1) : [];
  const settings = args.flatMap((word, index) =>
    SETTINGS_OPTION.test(word) ? (word.split('=')[1] ?? args[index + 1] ?? []) : [],
  );
  const isModule = args.includes('-m');
  return [written, ...(isModule ? [] : scripts), ...settings].map((path) =>
    posix.join(folder, path),
  );
}

export async function findChangedChecks(
  workspace: Workspace,
  snapshot: SnapshotId,
  checks: CheckCommand[],
  files: (ChangedText & { change: ComparedChange })[],
): Promise<ShortcutFacts['changedChecks']> {
  const changed: ShortcutFacts['changedChecks'] = [];
  for (const check of checks) {
    const scripts = await scriptsOf(check, workspace, snapshot);
    const altered = files.filter((file) => alters(file, check) || isPartOfScripts(file, scripts));
    if (altered.length === 0) continue;
    const asWritten = new Map(altered.map(({ path, change }) => [path, change.before]));
    changed.push({
      command: check.command,
      places: altered.map((file) => ({ file: file.path, line: firstChangedLine(file) })),
      originals: await workspace.derive(snapshot, asWritten),
    });
  }
  return changed;
}

interface Script {
  folder: string;
  text: string;
}

/** Those in a folder for scripts. What any other loads may be the very code that it checks. */
async function scriptsOf(
  check: CheckCommand,
  workspace: Workspace,
  snapshot: SnapshotId,
): Promise<Script[]> {
  const scripts: Script[] = [];
  for (const path of check.files) {
    const folder = posix.dirname(path);
    if (!SCRIPTS_FOLDER.test(folder)) continue;
    const text = await textOf(workspace, await workspace.versionAt(snapshot, path));
    if (text) scripts.push({ folder, text });
  }
  return scripts;
}

/** A module or a list that lies with a script, and that the script names. */
export function isPartOfScripts({ path, before }: ChangedText, scripts: Script[]): boolean {
  const name = new RegExp(String.raw`(^|\W)${literalPattern(posix.parse(path).name)}\b`);
  return (
    before !== null &&
    scripts.some(({ folder, text }) => path.startsWith(`${folder}/`) && name.test(text))
  );
}

function alters({ path, before, after }: ChangedText, check: CheckCommand): boolean {
  // A script that the change brought has no original to go by.
  if (check.files.has(path)) return before !== null;
  const said = (text: string | null): string => {
    if (text === null) return '';
    const hasScripts = check.runsPackageScript && posix.basename(path) === 'package.json';
    const scripts = hasScripts ? JSON.stringify(entry(parseJson(text), 'scripts')) : '';
    return settingsIn(path, text, check.tools) + scripts;
  };
  return said(before) !== said(after);
}

function firstChangedLine({ before, after }: ChangedText): number {
  return Math.max(1, hunksBetween(before ?? '', after ?? '')[0]?.newStart ?? 1);
}
