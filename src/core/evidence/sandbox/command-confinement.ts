// What a command may reach that nobody has approved.
import { mkdir, realpath } from 'node:fs/promises';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { isSecret } from '../../policy';
import { BESIDE_PROGRAMS, TOOLCHAIN_VARIABLES, TOOLCHAINS } from '../../policy/home-folders';
import { type Confinement, rulesFor } from '../../process';
import { filesBelow, projectVariables, readText } from '../../project';
import { pathWithin } from '../../util/paths';
import type { RunContext } from '../run-context';
import { secretVariables } from '../secrets';
import {
  credentialPaths,
  foldersNamedBy,
  homeFolders,
  inHomeFolders,
  isTooWide,
  projectFolder,
  temporaryFolders,
} from './places';

const SERVICE_FOLDERS = ['/run', '/var/run'];
const PACKAGE_FOLDERS = ['node_modules', 'site-packages'];
/** In a line of /proc/net/unix, only the last column can hold a slash. */
const SOCKET_PATH = /(?<= )\/.*$/gm;
const GIT_FOLDER_LINE = /^gitdir: (.+)$/m;

type Variables = Record<string, string | undefined>;

/** The project's own programs come first, as for its tests, and secret variables are removed. */
export async function commandEnvironment({ workspace, log }: RunContext): Promise<Variables> {
  const env: Variables = {};
  for (const name of secretVariables().keys()) env[name] = undefined;

  const path = (await programFolders()).join(delimiter);
  return {
    ...env,
    ...(await projectVariables(workspace.root, log.state.options.testCommand ?? '', path)),
  };
}

export async function commandConfinement(run: RunContext, env: Variables): Promise<Confinement> {
  const { workspace, store, log } = run;
  const scratch = join(store.runFolder(log.state.id), 'scratch');
  await mkdir(scratch, { recursive: true });

  const project = await projectFolder(workspace.root);
  const git = await gitFolderOf(project);
  const hidden = [...homeFolders(), ...temporaryFolders(), ...SERVICE_FOLDERS];
  const toolchains = (await toolchainFolders(workspace.root, env)).filter(
    (folder) => isWithinAny(hidden, folder) && !isWithinAny([project], folder),
  );
  const sockets = (await boundSockets()).filter(
    (socket) => isWithinAny([project, ...toolchains], socket) || !isWithinAny(hidden, socket),
  );
  const secrets = [join(git, 'config'), ...(await secretFilesIn(project))];

  const rules = [
    ...rulesFor('hidden', hidden),
    ...rulesFor('discard', [project, ...toolchains]),
    ...rulesFor('read', isWithinAny([project], git) ? [] : [git]),
    ...rulesFor('hidden', [...credentialPaths(store.home), ...secrets, ...sockets]),
  ];
  return { rules, hasNetwork: false, isIsolated: true, scratch };
}

/** PATH without its links, which a version manager may keep in a folder that is hidden. */
async function programFolders(): Promise<string[]> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const real = await Promise.all(folders.map((folder) => realpath(folder).catch(() => [])));
  return [...new Set(real.flat())];
}

async function toolchainFolders(root: string, env: Variables): Promise<string[]> {
  const programs = env.PATH?.split(delimiter) ?? [];
  const prefixes = programs.map((folder) => dirname(folder)).filter((each) => !isTooWide(each));
  const packages = await realpath(join(root, 'node_modules')).catch(() => []);
  const folders = [
    inHomeFolders(TOOLCHAINS),
    foldersNamedBy(TOOLCHAIN_VARIABLES),
    programs,
    prefixes.flatMap((prefix) => BESIDE_PROGRAMS.map((name) => join(prefix, name))),
    packages,
  ];
  return folders.flat().filter((folder) => !isTooWide(folder));
}

/** That of a linked worktree lies in the main one. */
async function gitFolderOf(project: string): Promise<string> {
  const own = join(project, '.git');
  const named = GIT_FOLDER_LINE.exec((await readText(own)) ?? '')?.[1];
  if (named === undefined) return own;
  const linked = resolve(project, named);
  const common = await readText(join(linked, 'commondir'));
  return resolve(linked, common?.trim() ?? '');
}

/** Ignored files too, which is what most secret files are. */
async function secretFilesIn(project: string): Promise<string[]> {
  const files = await filesBelow(project, (folder) => !PACKAGE_FOLDERS.includes(basename(folder)));
  return files.filter(isSecret).map((file) => join(project, file));
}

/** A socket takes connections even where it cannot be written. macOS refuses them by itself. */
async function boundSockets(): Promise<string[]> {
  return (await readText('/proc/net/unix'))?.match(SOCKET_PATH) ?? [];
}

function isWithinAny(folders: string[], path: string): boolean {
  return folders.some((folder) => pathWithin(folder, path) !== undefined);
}
