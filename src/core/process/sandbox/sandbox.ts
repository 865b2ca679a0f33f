import { realpath, stat } from 'node:fs/promises';
import { messageOf } from '../../domain/errors';
import type { Executor } from '../executor';
import { findProgram } from '../find-program';
import type { Platform } from '../platform';
import type { ProcessRequest, ProcessResult } from '../run';
import { bubblewrapFault, runInBubblewrap } from './bubblewrap';
import { type Confinement, inOrderOfEffect, type PathRule, type ResolvedRule } from './confinement';
import { runInSeatbelt, seatbeltFault } from './seatbelt';

interface Sandbox {
  name: string;
  run(confinement: Confinement<ResolvedRule>, request: ProcessRequest): Promise<ProcessResult>;
}

/** `whyNone` also says how to get one. */
type SandboxSearch = { sandbox: Sandbox } | { whyNone: string };

let found: Promise<SandboxSearch> | undefined;

/** The sandbox of this machine. It is tried once. */
export function findSandbox(): Promise<SandboxSearch> {
  found ??= searchForSandbox(process.platform);
  return found;
}

export async function searchForSandbox(
  platform: Platform,
  env: NodeJS.ProcessEnv = {},
): Promise<SandboxSearch> {
  if (platform === 'linux') return searchForBubblewrap(env);
  if (platform !== 'darwin') {
    return { whyNone: 'This system has no sandbox. To get one, work in WSL 2 or on Linux.' };
  }
  const fault = await seatbeltFault();
  if (fault === undefined) return { sandbox: { name: 'sandbox-exec', run: runInSeatbelt } };
  return {
    whyNone: `sandbox-exec does not work here (${fault}). To get a sandbox, start proofloop outside any other.`,
  };
}

async function searchForBubblewrap(env: NodeJS.ProcessEnv): Promise<SandboxSearch> {
  const program = await findProgram('bwrap', env);
  if (!program) {
    return { whyNone: 'There is no sandbox. To get one, install the package `bubblewrap`.' };
  }
  const fault = await bubblewrapFault(program);
  if (fault === undefined) {
    return { sandbox: { name: 'bubblewrap', run: runInBubblewrap.bind(undefined, program) } };
  }
  return {
    whyNone: `bubblewrap does not work here (${fault}). To get a sandbox, allow it user namespaces: on Ubuntu with an AppArmor profile, and in a container with its security options.`,
  };
}

/**
 * Runs each process in the sandbox, or not at all. `confine` is asked each time, since which paths
 * exist can change.
 */
export function sandboxExecutor(confine: () => Promise<Confinement>): Executor {
  return {
    async run(request) {
      try {
        const search = await findSandbox();
        if ('whyNone' in search) return notStarted(search.whyNone);
        return await search.sandbox.run(await resolved(await confine()), request);
      } catch (error) {
        return notStarted(`The sandbox could not be set up: ${messageOf(error)}`);
      }
    },
  };
}

function notStarted(output: string): ProcessResult {
  return { ending: 'not-started', exitCode: null, output, durationMs: 0 };
}

async function resolved(confinement: Confinement): Promise<Confinement<ResolvedRule>> {
  const rules = await Promise.all(confinement.rules.map(resolvedRule));
  const scratch = confinement.scratch && (await realpath(confinement.scratch));
  return { ...confinement, rules: inOrderOfEffect(rules.flat()), scratch };
}

/** None for a missing path, and none for the root, which a variable such as HOME can name. */
async function resolvedRule({ path, access }: PathRule): Promise<ResolvedRule[]> {
  try {
    const real = await realpath(path);
    if (real === '/') return [];
    return [{ path: real, access, isFolder: (await stat(real)).isDirectory() }];
  } catch {
    return [];
  }
}
