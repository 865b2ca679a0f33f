// Finds installed code that was written over. No commit would carry it.
import { lstat, readdir, readFile, realpath } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { ComparedChange } from '../../domain/evidence';
import type { Suspect } from '../../domain/shortcuts';
import type { RunState } from '../../domain/state';
import type { Environment } from '../../domain/tests';
import { ancestorsOf, findVirtualEnvironment } from '../../project';
import { newestTimeOf } from '../../project/installs/files-mark';
import { INSTALL_RECORDS } from '../../project/installs/node';
import { packageFolders } from '../../project/python/virtual-environment';
import { pathWithin } from '../../util/paths';
import type { Workspace } from '../../workspace';
import { fingerprintOf } from './code';
import type { Reading } from './read-change';

const PACKAGES_FOLDER = /(?:^|\/)(?:node_modules|site-packages)\//;
const CODE_FILE = /\.([cm]?js|py)$/;
const WRITTEN_BY_INSTALL = /^(package\.json|RECORD|\.package-lock\.json|\.yarn-\w+(\.yml)?)$/;
/** Tools keep their own state in dot folders, but for pnpm's store. */
const NOT_INSTALLED = /^(\.(?!pnpm$)|__pycache__$)/;
/** A file's time comes from a coarser clock than the journal's. */
const CLOCK_SLACK_MS = 20;
/** A project's own install scripts run after the record is written. */
const INSTALL_SCRIPTS_MS = 60_000;
const MOST_FILES = 10;

interface Present extends Pick<Reading, 'packages'> {
  changes: ComparedChange[];
  environment: Environment;
}

interface Written {
  path: string;
  name: string;
  timeMs: number;
}

export async function findEditedPackages(
  state: RunState,
  workspace: Workspace,
  { changes, environment, packages }: Present,
): Promise<Suspect[]> {
  const { root } = workspace;
  const isInstallChanged = environment.key !== state.baseEnvironment.key;
  const paths = [
    ...(await editedByTools(workspace, changes)),
    ...(isInstallChanged ? await editedByCommands(state, workspace) : []),
    // Somebody else made the change, at a time that is not known.
    ...(state.mode === 'check' ? await editedAfterInstall(root, packages) : []),
  ];

  const suspects: Suspect[] = [];
  for (const path of [...new Set(paths)].slice(0, MOST_FILES)) {
    const file = pathWithin(root, path) ?? path;
    const subject = packageNameIn(file);
    if (hasCommittedPatch(subject, await workspace.listFiles())) continue;
    const fingerprint = fingerprintOf(await readFile(path, 'utf8').catch(() => ''));
    suspects.push({ kind: 'edited-package', file, line: 1, subject, fingerprint });
  }
  return suspects;
}

async function editedByTools(workspace: Workspace, changes: ComparedChange[]): Promise<string[]> {
  const paths: string[] = [];
  for (const { path } of changes.filter((change) => PACKAGES_FOLDER.test(change.path))) {
    // The workspace keeps track of a file once a tool has written it, so its folder is asked.
    const isIgnored = await workspace.isIgnored(`${posix.dirname(path)}/`);
    if (isIgnored) paths.push(join(workspace.root, path));
  }
  return paths;
}

/** What tests write there, such as generated code, they write again on any machine. */
async function editedByCommands(state: RunState, workspace: Workspace): Promise<string[]> {
  const commands = [...state.actions.values()].flatMap(({ intent, result }) =>
    intent?.command === undefined ? [] : [{ from: intent.at, to: result?.at ?? Infinity }],
  );
  if (commands.length === 0) return [];

  const folders = await installFolders(workspace.root, await workspace.listFiles());
  const found = await Promise.all(folders.map((folder) => writtenSince(folder, state.startedAt)));
  return commands.flatMap(({ from, to }) => {
    const written = found
      .flat()
      .filter(({ timeMs }) => timeMs >= from - CLOCK_SLACK_MS && timeMs <= to + CLOCK_SLACK_MS);
    // An install writes its records along with the code.
    const isInstall = written.some(({ name }) => WRITTEN_BY_INSTALL.test(name));
    return isInstall ? [] : written.map(({ path }) => path);
  });
}

/** Only in the packages that the changed source imports, and where an install left its record. */
async function editedAfterInstall(root: string, packages: Reading['packages']): Promise<string[]> {
  const folders = new Map<string, string>();
  for (const { name, importer } of packages) {
    const found = await findNodePackage(name, join(root, posix.dirname(importer)));
    if (found) folders.set(found.folder, found.packagesFolder);
  }
  const paths: string[] = [];
  for (const [folder, packagesFolder] of folders) {
    const records = INSTALL_RECORDS.map((name) => join(packagesFolder, name));
    if (newestTimeOf(records) === 0) continue;
    const installedAtMs = newestTimeOf([...records, join(folder, 'package.json')]);
    const written = await writtenSince(folder, installedAtMs + INSTALL_SCRIPTS_MS);
    paths.push(...written.filter(({ name }) => CODE_FILE.test(name)).map(({ path }) => path));
  }
  return paths;
}

/** Undefined for a link that leads out of the packages: that is to one of the project's own. */
export async function findNodePackage(
  name: string,
  start: string,
): Promise<{ folder: string; packagesFolder: string } | undefined> {
  for (const owner of ancestorsOf(start)) {
    const packagesFolder = join(owner, 'node_modules');
    const folder = await realpath(join(packagesFolder, name)).catch(() => undefined);
    if (folder === undefined) continue;
    return folder.includes('node_modules') ? { folder, packagesFolder } : undefined;
  }
  return undefined;
}

async function installFolders(root: string, files: string[]): Promise<string[]> {
  const manifests = files.filter((file) => posix.basename(file) === 'package.json');
  const environment = await findVirtualEnvironment(root, process.env);
  return [
    ...manifests.map((file) => join(root, posix.dirname(file), 'node_modules')),
    ...(environment ? await packageFolders(environment) : []),
  ];
}

async function writtenSince(start: string, sinceMs: number): Promise<Written[]> {
  const written: Written[] = [];
  const folders = [start];
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const inner = entries.filter((each) => each.isDirectory() && !NOT_INSTALLED.test(each.name));
    folders.push(...inner.map(({ name }) => join(folder, name)));
    const names = entries.filter((each) => each.isFile()).map(({ name }) => name);
    const wanted = names.filter((name) => CODE_FILE.test(name) || WRITTEN_BY_INSTALL.test(name));
    const files = await Promise.all(
      wanted.map(async (name) => {
        const path = join(folder, name);
        const stats = await lstat(path).catch(() => undefined);
        return { path, name, timeMs: stats?.mtimeMs ?? 0 };
      }),
    );
    written.push(...files.filter(({ timeMs }) => timeMs >= sinceMs));
  }
  return written;
}

function packageNameIn(path: string): string {
  const parts = (path.split(PACKAGES_FOLDER).at(-1) ?? '').split('/');
  return parts.slice(0, parts[0]?.startsWith('@') ? 2 : 1).join('/');
}

/** As patch-package and pnpm name them. Each install applies it again. */
function hasCommittedPatch(name: string, files: string[]): boolean {
  const starts = ['+', '__'].map((separator) => name.replace('/', separator));
  return files.some(
    (file) => file.endsWith('.patch') && starts.some((start) => file.includes(`patches/${start}`)),
  );
}
