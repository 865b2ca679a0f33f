import * as vscode from 'vscode';
import type { Host } from '../../core/domain/ports';
import { defaultHome } from '../../core/session';
import type { Folder } from '../folders';
import type { Log } from '../log';
import type { Keys } from '../models/keys';
import type { Versions } from '../review/versions';
import { allowedCommands } from '../settings';
import type { Buffers } from './buffers';
import type { CurrentRun } from './current-run';
import type { Saves } from './saves';

export interface HostParts {
  assets: vscode.Uri;
  currentRun: CurrentRun;
  buffers: Buffers;
  saves: Saves;
  versions: Versions;
  keys: Keys;
  log: Log;
}

/** The editor, as the core sees it from one folder. */
export function createHost(
  { assets, currentRun, buffers, saves, versions, keys, log }: HostParts,
  folder: Folder,
): Host {
  return {
    home: defaultHome(),
    assetsDir: assets.fsPath,
    appRoot: vscode.env.appRoot,
    editor: { ...buffers.portFor(folder), savesSince: (time) => saves.since(time, folder) },
    user: {
      async ask(prompt, signal) {
        const asksBeforeEdits = currentRun.shown?.session.state.options.askBeforeEdits;
        const showsDiff = prompt.kind === 'approval' && asksBeforeEdits;
        const proposed = showsDiff ? (prompt.patches ?? []) : [];
        await versions.showProposal(folder, proposed).catch((error: unknown) => log.error(error));
        return currentRun.ask(prompt, signal).finally(() => versions.closeProposal());
      },
    },
    secrets: () => keys.known(),
    allowedCommands,
    onEvent(event) {
      log.event(event);
      currentRun.record(event);
    },
    onProgress: (progress) => currentRun.report(progress),
  };
}
