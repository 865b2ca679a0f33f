import * as vscode from 'vscode';
import type { Host } from '../../core/domain/ports';
import { defaultHome } from '../../core/session';
import type { Folder } from '../folders';
import type { Log } from '../log';
import type { Keys } from '../models/keys';
import type { Versions } from '../review/versions';
import { allowedCommands } from '../settings';
import type { Buffers } from './buffers';
import type { Stage } from './stage';

export interface HostParts {
  assets: vscode.Uri;
  stage: Stage;
  buffers: Buffers;
  versions: Versions;
  keys: Keys;
  log: Log;
}

/** The editor, as the core sees it from one folder. */
export function createHost(
  { assets, stage, buffers, versions, keys, log }: HostParts,
  folder: Folder,
): Host {
  return {
    home: defaultHome(),
    assetsDir: assets.fsPath,
    appRoot: vscode.env.appRoot,
    editor: buffers.portFor(folder),
    user: {
      async ask(prompt, signal) {
        const proposed =
          prompt.kind === 'approval' && stage.shown?.session.state.options.askBeforeEdits
            ? (prompt.patches ?? [])
            : [];
        await versions.showProposal(folder, proposed).catch((error: unknown) => log.error(error));
        return stage.ask(prompt, signal).finally(() => versions.closeProposal());
      },
    },
    secrets: () => keys.known(),
    allowedCommands,
    onEvent(event) {
      log.event(event);
      stage.record(event);
    },
    onProgress: (progress) => stage.report(progress),
  };
}
