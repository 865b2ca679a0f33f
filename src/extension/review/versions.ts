import { posix } from 'node:path';
import { applyPatch, parsePatch, reversePatch } from 'diff';
import * as vscode from 'vscode';
import type { FilePatch } from '../../core/domain/files';
import { revertHunks } from '../../core/session';
import { exists } from '../exists';
import type { Folder } from '../folders';
import { Coalesced, Owner } from '../lifetime';
import { VERSION_SCHEME } from '../names';
import { openDocument } from '../open-documents';
import type { CurrentRun } from '../runs/current-run';
import { readText } from './read-text';
import { asShown } from './marks';
import type { Review } from './review';
import { fileUriOf, versionUri } from './version-uris';
import type { Version } from './version-uris';

/** An edit of more files is shown in the approval card alone. */
const MOST_PROPOSED_TABS = 5;

/** Nothing where the patch is no plain diff of this text, as for a binary file. */
function patched(text: string, patch: string, direction: 'forward' | 'back'): string | undefined {
  try {
    const [parsed] = parsePatch(asShown(patch));
    const result = parsed?.hunks.length
      ? applyPatch(asShown(text), direction === 'forward' ? parsed : reversePatch(parsed))
      : false;
    return result === false ? undefined : result;
  } catch {
    return undefined;
  }
}

function uriShownBy(input: vscode.Tab['input']): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff) return input.modified;
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}

async function closeTabs(
  version: Version,
  which: (uri: vscode.Uri) => boolean = () => true,
): Promise<void> {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => {
      const uri = uriShownBy(input);
      return uri?.scheme === VERSION_SCHEME && uri.query === version && which(uri);
    });
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
}

/**
 * Read-only documents of a file as it was or as it would be, and the side-by-side diffs made of
 * them.
 */
export class Versions extends Owner {
  private readonly proposed = new Map<string, string>();

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly review: Review,
    private readonly changed: vscode.EventEmitter<vscode.Uri>,
  ) {
    super();
    const { request } = this.own(new Coalesced(100, () => this.follow()));
    this.own(review.onDidChange(request));
    this.own(
      vscode.workspace.onDidChangeTextDocument(({ document: { uri } }) => {
        if (uri.scheme === 'file' && review.fileAt(uri)) request();
      }),
    );
  }

  async textOf(uri: vscode.Uri): Promise<string> {
    if (uri.query === 'proposed' || uri.query === 'nothing') {
      return this.proposed.get(uri.toString()) ?? '';
    }
    const fileUri = fileUriOf(uri);
    const path = this.currentRun.shown?.folder.pathOf(fileUri);
    const file = this.review.files.find((candidate) => candidate.path === path);
    if (!file) return this.beforeTheRun(fileUri);
    const document = openDocument(fileUri);
    if (!document || file.kind !== 'edited') return file.baseline ?? '';
    return revertHunks(
      document.getText(),
      file.marks.filter(({ whole }) => !whole),
    );
  }

  /** The changes under review, or for any other file, all that the run changed in it. */
  async openDiff(fileUri: vscode.Uri): Promise<void> {
    const before = versionUri(fileUri, 'before');
    this.changed.fire(before);
    const isThere = await exists(fileUri);
    if (isThere && (await readText(fileUri)) === null) {
      await vscode.commands.executeCommand('vscode.open', fileUri);
    } else {
      await vscode.commands.executeCommand(
        'vscode.diff',
        before,
        isThere ? fileUri : versionUri(fileUri, 'nothing'),
        `${posix.basename(fileUri.path)} (before ↔ now)`,
      );
    }
  }

  /** Opens beside the user's editor, so that their typing goes on where it was. */
  async showProposal(folder: Folder, patches: FilePatch[]): Promise<void> {
    for (const { path, patch } of patches.slice(0, MOST_PROPOSED_TABS).reverse()) {
      const fileUri = folder.uriOf(path);
      const present = await readText(fileUri);
      const text = patched(present ?? '', patch, 'forward');
      if (text === undefined) continue;
      const proposed = versionUri(fileUri, 'proposed');
      this.proposed.set(proposed.toString(), text);
      this.changed.fire(proposed);
      const viewColumn = vscode.window.tabGroups.activeTabGroup.activeTab
        ? vscode.ViewColumn.Beside
        : vscode.ViewColumn.Active;
      const original = present === null ? versionUri(fileUri, 'nothing') : fileUri;
      await vscode.commands.executeCommand(
        'vscode.diff',
        original,
        proposed,
        `${posix.basename(path)} (proposed)`,
        { viewColumn, preserveFocus: true, preview: false },
      );
    }
  }

  async closeProposal(): Promise<void> {
    this.proposed.clear();
    await closeTabs('proposed');
  }

  private async beforeTheRun(fileUri: vscode.Uri): Promise<string> {
    const { shown } = this.currentRun;
    const present = (await readText(fileUri)) ?? '';
    const change = (await shown?.session.patches())?.find(
      ({ path }) => path === shown?.folder.pathOf(fileUri),
    );
    return (change && patched(present, change.patch, 'back')) ?? present;
  }

  private async follow(): Promise<void> {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === VERSION_SCHEME && uri.query === 'before') this.changed.fire(uri);
    }
    await closeTabs('deleted', (uri) => !this.review.fileAt(uri));
  }
}
