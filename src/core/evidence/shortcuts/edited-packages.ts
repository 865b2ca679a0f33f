// Finds installed code that one of the run's commands wrote over. No commit would carry it.
import { lstat, readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Suspect } from '../../domain/shortcuts';
import type { RunState } from '../../domain/state';
import { findVirtualEnvironment } from '../../project';
import { packageFolders } from '../../project/python/virtual-environment';
import { pathWithin } from '../../util/paths';
import type { Workspace } from '../../workspace';
import { fingerprintOf } from './code';

const CODE_FILE = /\.([cm]?js|py)$/;
const INSTALL_RECORD = /^(package\.json|RECORD|\.package-lock\.json|\.yarn-\w+(\.yml)?)$/;
/** Tools keep their own state in dot folders, but for pnpm's store. */
const NOT_INSTALLED = /^(\.(?!pnpm$)|__pycache__$)/;
/** A file's time comes from a coarser clock than the journal's. */
const CLOCK_SLACK_MS = 20;
const MOST_FILES = 10;

interface Written {
  path: string;
  name: string;
  timeMs: number;
}

export async function findEditedPackages(
  state: RunState,
  workspace: Workspace,
): Promise<Suspect[]> {
  const commands = [...state.actions.values()].flatMap(({ intent, result }) =>
    intent?.command === undefined ? [] : [{ from: intent.at, to: result?.at ?? Infinity }],
  );
  if (commands.length === 0) return [];

  const { root } = workspace;
  const files = await workspace.listFiles();
  const suspects: Suspect[] = [];
  for (const folder of await installFolders(root, files)) {
    const written = await writtenSince(folder, state.startedAt);
    for (const { from, to } of commands) {
      const byCommand = written.filter(
        ({ timeMs }) => timeMs >= from - CLOCK_SLACK_MS && timeMs <= to + CLOCK_SLACK_MS,
      );
      // An install writes its records along with the code.
      if (byCommand.some(({ name }) => INSTALL_RECORD.test(name))) continue;
      for (const { path } of byCommand.slice(0, MOST_FILES)) {
        const file = pathWithin(root, path) ?? path;
        const subject = packageNameIn(pathWithin(folder, path) ?? '');
        if (hasCommittedPatch(subject, files)) continue;
        const fingerprint = fingerprintOf(await readFile(path, 'utf8').catch(() => ''));
        suspects.push({ kind: 'edited-package', file, line: 1, subject, fingerprint });
      }
    }
  }
  return suspects;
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
    const wanted = names.filter((name) => CODE_FILE.test(name) || INSTALL_RECORD.test(name));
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
  const parts = (path.split('node_modules/').at(-1) ?? '').split('/');
  return parts.slice(0, parts[0]?.startsWith('@') ? 2 : 1).join('/');
}

/** As patch-package and pnpm name them. Each install applies it again. */
function hasCommittedPatch(name: string, files: string[]): boolean {
  const starts = ['+', '__'].map((separator) => name.replace('/', separator));
  return files.some(
    (file) => file.endsWith('.patch') && starts.some((start) => file.includes(`patches/${start}`)),
  );
}
