import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Host } from '../core/domain/ports';
import { defaultHome } from '../core/session';
import type { Flags } from './flags';
import type { Reporter } from './reporter';
import { terminalUser } from './terminal-user';

/** The command is a link to the bundle. */
export function assetsDir(): string {
  return dirname(realpathSync(__filename));
}

export function hostFor(flags: Flags, reporter?: Reporter): Host {
  const secrets = [process.env.PROOFLOOP_API_KEY, process.env.OPENAI_API_KEY].filter(
    (key): key is string => Boolean(key),
  );
  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
  const asks = !flags.stopHook && (flags.approve === 'ask' || (hasTerminal && !process.env.CI));
  return {
    home: defaultHome(),
    assetsDir: assetsDir(),
    user: asks ? terminalUser(() => reporter?.pause()) : undefined,
    secrets: () => secrets,
    onEvent: (event) => reporter?.event(event),
    onProgress: (progress) => reporter?.progress(progress),
  };
}

/** The first signal stops the run in good order. A second one does not wait for that. */
export function cancellation(): AbortSignal {
  const cancel = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(name, () => (cancel.signal.aborted ? process.exit(130) : cancel.abort()));
  return cancel.signal;
}
