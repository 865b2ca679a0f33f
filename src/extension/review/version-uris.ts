import type * as vscode from 'vscode';
import { VERSION_SCHEME } from '../names';

/**
 * `before`: without the changes under review. `deleted`: the same, shown alone. `proposed`: with an
 * edit that awaits approval.
 */
export type Version = 'before' | 'deleted' | 'proposed' | 'nothing';

/** It keeps the file's path, so the editor names and colours it like the file. */
export function versionUri(file: vscode.Uri, version: Version): vscode.Uri {
  return file.with({ scheme: VERSION_SCHEME, query: version });
}

export function fileUriOf(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === VERSION_SCHEME ? uri.with({ scheme: 'file', query: '' }) : uri;
}
