import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Host } from '../core/domain/ports';
import { defaultHome } from '../core/session';
import type { Conversation } from './conversation';
import { EXIT } from './exit-status';
import type { Flags } from './flags';
import { keysInEnvironment } from './api-keys';
import type { Reporter } from './reporter';
import { terminalUser } from './terminal-user';

/** The command is a link to the bundle. */
export function assetsDir(): string {
  return dirname(realpathSync(__filename));
}

export function hostFor(flags: Flags, reporter?: Reporter, conversation?: Conversation): Host {
  const keys = keysInEnvironment();
  return {
    home: defaultHome(),
    assetsDir: assetsDir(),
    user: canAsk(flags) ? terminalUser(reporter, conversation?.keyboard) : undefined,
    secrets: () => keys,
    onEvent: (event) => {
      reporter?.event(event);
      conversation?.event(event);
    },
    onProgress: (progress) => reporter?.progress?.(progress),
  };
}

function canAsk({ stopHook, approve }: Flags): boolean {
  // The hook's own input is on stdin.
  if (stopHook) return false;
  if (approve === 'ask') return true;
  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
  return hasTerminal && !process.env.CI;
}

/** The first signal stops the run in good order. A second one does not wait for that. */
export function cancellation(): AbortSignal {
  const controller = new AbortController();
  const onSignal = (): void => {
    if (controller.signal.aborted) process.exit(EXIT.cancelled);
    controller.abort();
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, onSignal);
  return controller.signal;
}
