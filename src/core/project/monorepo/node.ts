// The workspaces of npm, pnpm and Yarn. turbo and lerna go by the same graph.
import { posix } from 'node:path';
import { type WorkspacePackage, workspacePackages } from '../commands/manifest';
import { parseScriptCall } from '../commands/script-call';
import { expandCommand, type Stage } from '../commands/stages';
import type { MonorepoReader, Package } from './monorepo';
import { type SingleCall, singleCallOf, withOptions } from './single-call';

/** These can leave out files, whatever their arguments and configuration select. */
const FILE_RUNNERS = ['vitest', 'jest', 'mocha'];
const NPM_EVERYWHERE = ['--workspaces', '-ws'];
/** With one of these, the command has a selection of its own, to which ours would add. */
const OWN_SELECTION = /^--(include|exclude|from|since|ignore|affected|filter-prod)\b/;
/** `workspace:other@*` or `npm:other@1`: a package under another name. */
const ALIAS = /^(?:workspace|npm):(@?[^@]+)@/;
const PATH_RANGE = /^(?:file|link|portal|workspace):(\..*)/;

export const readNodeWorkspaces: MonorepoReader = async ({ root, testCommand }) => {
  const found = await workspacePackages(root);
  if (found?.length === 0) return undefined;
  if (!found?.every(({ manifest }) => manifest.name !== '')) return 'unreadable';

  const packages = found.map((each) => packageOf(each, found));
  const call = await singleCallOf(root, testCommand);
  const { stages } = await expandCommand(root, testCommand);
  return {
    packages,
    narrow(selected) {
      if (isOneRunner(stages)) {
        return { command: testCommand, skippedPackages: foldersToSkip(packages, selected) };
      }
      const scripted = found.filter(({ folder }) => selected.some((one) => one.folder === folder));
      const commands = call && callsIn(scripted, call);
      return commands && { command: call.replacedBy(commands) };
    },
  };
};

function packageOf({ folder, manifest }: WorkspacePackage, all: WorkspacePackage[]): Package {
  const declared = [
    manifest.dependencies,
    manifest.devDependencies,
    manifest.peerDependencies,
    manifest.optionalDependencies,
  ].flatMap((ranges) => Object.entries(ranges));
  const dependencies = declared.map(([name, range]) => {
    const path = PATH_RANGE.exec(range)?.[1];
    if (path === undefined) return ALIAS.exec(range)?.[1] ?? name;
    const target = posix.join(folder, path, '/');
    return all.find((other) => `${other.folder}/` === target)?.manifest.name ?? name;
  });
  return { name: manifest.name, folder, dependencies };
}

/** With a second stage, a run of some files would leave out a linter. */
function isOneRunner([stage, ...others]: Stage[]): boolean {
  if (stage?.folder !== '' || others.length > 0) return false;
  const isNodeTest = stage.program === 'node' && stage.args.includes('--test');
  return isNodeTest || FILE_RUNNERS.includes(stage.program);
}

function foldersToSkip(packages: Package[], selected: Package[]): string[] {
  const holdsSelected = (folder: string): boolean =>
    selected.some((each) => `${each.folder}/`.startsWith(`${folder}/`));
  return packages.map(({ folder }) => folder).filter((folder) => !holdsSelected(folder));
}

/** What runs the call's script in these packages only. `undefined` unless it runs it in all. */
function callsIn(packages: WorkspacePackage[], call: SingleCall): string[] | undefined {
  const { program, args } = call;
  const script = parseScriptCall(call);
  if (!script?.everywhere || script.wanted.length > 0 || script.folder !== '') return undefined;
  if (args.some((word) => OWN_SELECTION.test(word))) return undefined;
  const names = packages
    .filter(({ manifest }) => script.names.some((name) => manifest.scripts[name]))
    .map(({ manifest }) => manifest.name);
  if (names.length === 0) return undefined;

  const forEach = (option: string): string[] => names.flatMap((name) => [option, name]);
  switch (program) {
    case 'npm': {
      const others = args.filter((word) => !NPM_EVERYWHERE.includes(word));
      return [call.with(withOptions(others, forEach('--workspace')))];
    }
    case 'pnpm':
      return [call.with([...forEach('--filter'), ...args])];
    case 'turbo':
      return [call.with(withOptions(args, forEach('--filter')))];
    case 'lerna':
      return [call.with(withOptions(args, forEach('--scope')))];
    case 'yarn':
      if (args[1] === 'foreach') return [call.with(args.toSpliced(2, 0, ...forEach('--include')))];
      if (args[0] !== 'workspaces') return undefined;
      return names.map((name) => call.with(['workspace', name, ...args.slice(1)]));
    default:
      return undefined;
  }
}
