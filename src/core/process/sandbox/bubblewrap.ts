import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { POSIX_SHELL } from '../platform';
import { type ProcessRequest, type ProcessResult, runProcess } from '../run';
import { removeAfterExit } from '../watchdog';
import { bubblewrapArguments } from './bubblewrap-arguments';
import type { Confinement, ResolvedRule } from './confinement';
import { faultOf } from './probe';

/**
 * bubblewrap gives the same status for an exit with 137 and for a death by signal 9. A shell tells
 * them apart, by printing "Killed". So one waits for the command, and prints to the file `$0`.
 */
const WAITING_SHELL = 'exec 3>&2 2>"$0"; (exec "$@" 2>&3 3>&-); exit $?';
const SIGNAL_STATUS_BASE = 128;

/** By folder: an overlay needs bubblewrap 0.11, and a file system that can carry one. */
const overlaySupport = new Map<string, Promise<boolean>>();

/** Why bubblewrap does not work on this machine. Undefined if it does. */
export function bubblewrapFault(program: string): Promise<string | undefined> {
  const strictest = { rules: [], hasNetwork: false, isIsolated: true };
  const setup = { cwd: '/', emptyFile: '', hasOverlays: false, isRoot: isRoot() };
  return faultOf(program, bubblewrapArguments(strictest, setup));
}

export async function runInBubblewrap(
  program: string,
  confinement: Confinement<ResolvedRule>,
  request: ProcessRequest,
): Promise<ProcessResult> {
  const folder = await mkdtemp(join(await realpath(tmpdir()), 'proofloop-sandbox-'));
  const cancelRemoval = removeAfterExit(folder);
  try {
    const emptyFile = join(folder, 'empty');
    const shared = join(folder, 'shared');
    const shellMessages = join(shared, 'messages');
    await Promise.all([writeFile(emptyFile, ''), mkdir(shared)]);

    const rules: ResolvedRule[] = [
      ...confinement.rules,
      { path: shared, access: 'write', isFolder: true },
    ];
    const hasOverlays = await supportsOverlays(program, rules);
    const setup = { cwd: request.cwd, emptyFile, hasOverlays, isRoot: isRoot() };
    const args = bubblewrapArguments({ ...confinement, rules }, setup);
    args.push(POSIX_SHELL, '-c', WAITING_SHELL, shellMessages);

    const result = await runProcess({ ...request, launcher: { program, args } });
    return commandResult(result, await readFile(shellMessages, 'utf8').catch(() => undefined));
  } finally {
    await rm(folder, { recursive: true, force: true }).then(cancelRemoval, () => undefined);
  }
}

/** `shellMessages` is undefined if the waiting shell never started. */
function commandResult(result: ProcessResult, shellMessages: string | undefined): ProcessResult {
  const { exitCode, output } = result;
  if (exitCode === null) return result;
  if (shellMessages === undefined && output.startsWith('bwrap: ')) {
    return { ...result, ending: 'not-started', exitCode: null };
  }
  const signal = shellMessages ? signalNumbered(exitCode - SIGNAL_STATUS_BASE) : undefined;
  return signal ? { ...result, exitCode: null, signal } : result;
}

function signalNumbered(number: number): string | undefined {
  return Object.entries(constants.signals).find(([, each]) => each === number)?.[0];
}

/** The first folder that wants an overlay answers for all. */
async function supportsOverlays(program: string, rules: ResolvedRule[]): Promise<boolean> {
  const folder = rules.find(({ access, isFolder }) => access === 'discard' && isFolder)?.path;
  if (folder === undefined) return false;
  let support = overlaySupport.get(folder);
  if (!support) {
    const args = ['--ro-bind', '/', '/', '--overlay-src', folder, '--tmp-overlay', folder];
    support = faultOf(program, args).then((fault) => fault === undefined);
    overlaySupport.set(folder, support);
  }
  return support;
}

function isRoot(): boolean {
  return process.getuid?.() === 0;
}
