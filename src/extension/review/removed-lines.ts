import * as vscode from 'vscode';
import { counted } from '../../core/util/wording';
import { Owner } from '../lifetime';
import { codeBlock } from '../wording';
import { extentOf } from './marks';
import type { Mark } from './marks';
import type { Review } from './review';

const MOST_LINES = 400;

/** The lines that a change removed, as a diff. */
export function removedText({ oldLines }: Mark): string {
  const more =
    oldLines.length > MOST_LINES
      ? [`… and ${counted(oldLines.length - MOST_LINES, 'line')} more`]
      : [];
  return [...oldLines.slice(0, MOST_LINES).map((line) => `-${line.trimEnd()}`), ...more].join('\n');
}

/** Typing moves a mark and changes its new lines, but not what it removed or where that was. */
const keyOf = (uri: vscode.Uri, { sources: [source] }: Mark): string =>
  JSON.stringify([uri.toString(), source?.newStart, source?.oldLines]);

/**
 * Shows removed lines between the lines of the file. A comment thread is the one stable API that
 * can make room there.
 */
export class RemovedLines extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly threads = new Map<
    string,
    { thread: vscode.CommentThread; document: vscode.TextDocument }
  >();
  private controller?: vscode.CommentController;

  readonly onDidChange = this.changed.event;

  constructor(private readonly review: Review) {
    super();
    this.own(review.onDidChange(() => this.closeOrphans()));
    this.own(vscode.workspace.onDidChangeTextDocument(() => this.closeOrphans()));
  }

  areShown(uri: vscode.Uri, mark: Mark): boolean {
    return this.threads.has(keyOf(uri, mark));
  }

  toggle(document: vscode.TextDocument, mark: Mark): void {
    const key = keyOf(document.uri, mark);
    if (this.threads.has(key)) this.close(key);
    else if (mark.oldLines.length > 0) {
      this.threads.set(key, { thread: this.open(document, mark), document });
    }
    this.changed.fire();
  }

  private open(document: vscode.TextDocument, mark: Mark): vscode.CommentThread {
    this.controller ??= this.own(vscode.comments.createCommentController('proofloop', 'proofloop'));
    const above = Math.max(extentOf(mark, document.lineCount).first - 1, 0);
    const body = new vscode.MarkdownString(codeBlock(removedText(mark), 'diff'));
    const thread = this.controller.createCommentThread(
      document.uri,
      new vscode.Range(above, 0, above, 0),
      [{ body, mode: vscode.CommentMode.Preview, author: { name: '' } }],
    );
    thread.label = `${counted(mark.oldLines.length, 'line')} removed`;
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }

  private close(key: string): void {
    this.threads.get(key)?.thread.dispose();
    this.threads.delete(key);
  }

  private closeOrphans(): void {
    for (const [key, { document }] of this.threads) {
      const marks = document.isClosed
        ? []
        : (this.review.fileAt(document.uri)?.marksIn(document) ?? []);
      if (!marks.some((mark) => keyOf(document.uri, mark) === key)) this.close(key);
    }
  }
}
