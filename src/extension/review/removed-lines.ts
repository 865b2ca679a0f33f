import * as vscode from 'vscode';
import { codeBlock, counted, printableText } from '../../core/util/wording';
import { Owner } from '../lifetime';
import type { Mark } from './marks';
import type { Review } from './review';

const MOST_LINES = 400;

/** The lines that a change removed, as a diff. */
export function removedText({ oldLines }: Mark): string {
  const more =
    oldLines.length > MOST_LINES
      ? [`… and ${counted(oldLines.length - MOST_LINES, 'line')} more`]
      : [];
  return [
    ...oldLines.slice(0, MOST_LINES).map((line) => `-${printableText(line.trimEnd())}`),
    ...more,
  ].join('\n');
}

const keyOf = ({ path, id }: Mark): string => `${id} ${path}`;

/**
 * Shows removed lines between the lines of the file. A comment thread is the one stable API that
 * can make room there.
 */
export class RemovedLines extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly threads = new Map<string, vscode.CommentThread>();
  private controller?: vscode.CommentController;

  readonly onDidChange = this.changed.event;

  constructor(private readonly review: Review) {
    super();
    this.own(review.onDidChange(() => this.closeOrphans()));
  }

  areShown(mark: Mark): boolean {
    return this.threads.has(keyOf(mark));
  }

  toggle(clicked: Mark): void {
    const key = keyOf(clicked);
    // The lines may have moved since the lens was drawn.
    const file = this.review.files.find(({ path }) => path === clicked.path);
    const mark = file?.marks.find(({ id }) => id === clicked.id);
    if (this.threads.has(key)) this.close(key);
    else if (file && mark?.oldLines.length) this.threads.set(key, this.open(file.uri, mark));
    this.changed.fire();
  }

  private open(uri: vscode.Uri, mark: Mark): vscode.CommentThread {
    this.controller ??= this.own(vscode.comments.createCommentController('proofloop', 'proofloop'));
    const above = Math.max(mark.newStart - 2, 0);
    const body = new vscode.MarkdownString(codeBlock(removedText(mark), 'diff'));
    const thread = this.controller.createCommentThread(uri, new vscode.Range(above, 0, above, 0), [
      { body, mode: vscode.CommentMode.Preview, author: { name: '' } },
    ]);
    thread.label = `${counted(mark.oldLines.length, 'line')} removed`;
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }

  private close(key: string): void {
    this.threads.get(key)?.dispose();
    this.threads.delete(key);
  }

  private closeOrphans(): void {
    const marked = new Set(this.review.files.flatMap(({ marks }) => marks.map(keyOf)));
    for (const key of this.threads.keys()) {
      if (!marked.has(key)) this.close(key);
    }
  }
}
