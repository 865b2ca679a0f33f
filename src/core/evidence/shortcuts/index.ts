// The facts that `no-shortcuts` judges, for the present files of a workspace.
import { join, posix } from 'node:path';
import { failuresOf } from '../../checks';
import { failsInStageAtBase } from '../../checks/repair-proven';
import type { ComparedChange } from '../../domain/evidence';
import type { SnapshotId } from '../../domain/files';
import type { ShortcutFacts } from '../../domain/shortcuts';
import type { RunState } from '../../domain/state';
import type { Environment } from '../../domain/tests';
import { languageOf } from '../../syntax';
import { literalPattern } from '../../util/patterns';
import type { Workspace } from '../../workspace';
import { LastAnswer } from '../last-answer';
import { mentionsOfEach } from '../mentions';
import type { RunContext } from '../run-context';
import { textOf } from '../texts';
import { findChangedChecks, readCheckCommand, readTestStages } from './changed-checks';
import { findEditedPackages, findNodePackage } from './edited-packages';
import { findMovedFiles } from './moved-files';
import type { ProjectView } from './project-view';
import { isCode, readChange } from './read-change';

interface Present {
  snapshot: SnapshotId;
  changes: ComparedChange[];
  environment: Environment;
}

interface Question extends Present {
  testFiles: string[];
  /** The extra checks. */
  commands: string[];
  /** The test command, if a stage of it fails at the base. */
  repaired: string | null | undefined;
}

const lastAnswer = new LastAnswer<ShortcutFacts>();

/** Undefined for a run of release 0.1.0, which keeps its verdict until a new attempt. */
export async function gatherShortcutFacts(
  { log: { state }, workspace }: RunContext,
  present: Present,
): Promise<ShortcutFacts | undefined> {
  if (!state.sandbox) return undefined;
  const { snapshot, changes, environment } = present;
  const testFiles = possibleProofs(state, changes);
  const commands = [...new Set(state.options.extraChecks)];
  // A stage that fails at the base can be bent as a `--check` can.
  const repaired = failsInStageAtBase(state) ? state.options.testCommand : undefined;
  const inputs = [state.id, snapshot, changes, testFiles, commands, repaired, environment.key];
  return lastAnswer.to(workspace, inputs, () =>
    readFacts(state, workspace, { ...present, testFiles, commands, repaired }),
  );
}

async function readFacts(
  state: RunState,
  workspace: Workspace,
  { snapshot, changes, environment, testFiles, commands, repaired }: Question,
): Promise<ShortcutFacts> {
  const checks = await Promise.all(commands.map((each) => readCheckCommand(workspace.root, each)));
  if (repaired) checks.push(await readTestStages(workspace.root, repaired));
  const files = [];
  for (const change of changes.filter(({ path }) => checks.length > 0 || isCode(path))) {
    const before = await textOf(workspace, change.before);
    const after = await textOf(workspace, change.after);
    if (before === undefined || after === undefined) continue;
    files.push({ path: change.path, before, after, inSource: change.inSource, change });
  }
  const tools = [...new Set(checks.flatMap((check) => check.tools))];
  const { packages, ...read } = await readChange(
    { files, testFiles, tools },
    viewOf(workspace, snapshot, environment),
  );
  const edited = await findEditedPackages(state, workspace, { changes, environment, packages });
  return {
    ...read,
    suspects: [...read.suspects, ...edited],
    changedChecks: await findChangedChecks(workspace, snapshot, checks, files),
    movedFiles: checks.length > 0 ? await findMovedFiles(workspace, snapshot, files) : undefined,
  };
}

/** The test files that changed, and those in which a test fails on the old source. */
function possibleProofs({ evidence }: RunState, changes: ComparedChange[]): string[] {
  const failing = [...evidence.values()]
    .filter(({ request }) => request.purpose === 'baseline' || request.purpose === 'old-source')
    .flatMap(({ report }) => failuresOf(report).map(({ file }) => file));
  const changed = changes.filter(({ inTests }) => inTests).map(({ path }) => path);
  return [...new Set([...changed, ...failing])].filter((path) => languageOf(path)).sort();
}

function viewOf(
  workspace: Workspace,
  snapshot: SnapshotId,
  { versions }: Environment,
): ProjectView {
  return {
    read: async (path) =>
      (await textOf(workspace, await workspace.versionAt(snapshot, path))) ?? undefined,
    listFiles: () => workspace.listFiles(),
    async filesWith(words) {
      const patterns = words.map((word) => `\\b${literalPattern(word)}\\b`);
      const mentions = await mentionsOfEach(workspace, patterns);
      return [...new Set(mentions.flatMap((files = []) => files.map(({ path }) => path)))];
    },
    async isInstalled(name, importer) {
      if (languageOf(importer) === 'python') return Object.hasOwn(versions, name);
      const folder = join(workspace.root, posix.dirname(importer));
      return (await findNodePackage(name, folder)) !== undefined;
    },
  };
}
