import * as vscode from 'vscode';
import { codeBlock } from '../../core/util/wording';
import { Coalesced, Owner } from '../lifetime';
import { oneLine } from '../wording';
import type { MarkedFile } from './marked-file';
import { extentOf } from './marks';
import type { Mark } from './marks';
import { removedText } from './removed-lines';
import type { Review } from './review';

const GHOST_CHARACTERS = 100;
const color = (id: string): vscode.ThemeColor => new vscode.ThemeColor(id);

/** The edge is what shows in high-contrast themes, which have no line backgrounds. */
function lineStyle(
  change: 'added' | 'deleted',
  borderWidth: string,
  background?: string,
): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: background && color(background),
    borderColor: color(`editorGutter.${change}Background`),
    borderStyle: 'solid',
    borderWidth,
    overviewRulerColor: color(`editorOverviewRuler.${change}Foreground`),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
}

function wholeLines(document: vscode.TextDocument, mark: Mark): vscode.DecorationOptions {
  const { first, last } = extentOf(mark, document.lineCount);
  const hoverMessage =
    mark.oldLines.length > 0
      ? new vscode.MarkdownString(codeBlock(removedText(mark), 'diff'))
      : undefined;
  return {
    range: document.validateRange(new vscode.Range(first, 0, last, Number.MAX_SAFE_INTEGER)),
    hoverMessage,
  };
}

/** Where lines were rewritten one for one, each old line stands struck out after its successor. */
function ghosts(
  document: vscode.TextDocument,
  { newStart, oldLines, newLines }: Mark,
): vscode.DecorationOptions[] {
  if (oldLines.length !== newLines.length) return [];
  return oldLines.flatMap((line, offset) => {
    if (line.trim() === newLines[offset]?.trim()) return [];
    const end = document.validatePosition(
      new vscode.Position(newStart - 1 + offset, Number.MAX_SAFE_INTEGER),
    );
    return [
      {
        range: new vscode.Range(end, end),
        renderOptions: { after: { contentText: oneLine(line, GHOST_CHARACTERS) } },
      },
    ];
  });
}

/** Marks the changed lines in every visible editor. */
export class Decorations extends Owner {
  private readonly added = this.own(
    lineStyle('added', '0 0 0 2px', 'diffEditor.insertedLineBackground'),
  );
  private readonly unknown = this.own(
    vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: color('diffEditor.insertedLineBackground'),
      borderColor: color('editorWarning.foreground'),
      borderStyle: 'dashed',
      borderWidth: '0 0 0 2px',
      overviewRulerColor: color('editorOverviewRuler.warningForeground'),
      overviewRulerLane: vscode.OverviewRulerLane.Left,
    }),
  );
  private readonly deleted = this.own(
    lineStyle('deleted', '0 0 0 2px', 'diffEditor.removedLineBackground'),
  );
  private readonly gap = this.own(lineStyle('deleted', '2px 0 0 0'));
  private readonly ghost = this.own(
    vscode.window.createTextEditorDecorationType({
      after: {
        margin: '0 0 0 3ch',
        color: color('descriptionForeground'),
        backgroundColor: color('diffEditor.removedTextBackground'),
        textDecoration: 'line-through',
      },
    }),
  );

  constructor(private readonly review: Review) {
    super();
    const { request } = this.own(new Coalesced(20, () => this.render()));
    this.own(review.onDidChange(request));
    this.own(vscode.window.onDidChangeVisibleTextEditors(request));
    this.own(
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (review.fileAt(document.uri) && !document.isDirty) request();
      }),
    );
  }

  private render(): void {
    // The sides of a diff have no column, and the diff marks them already.
    for (const editor of vscode.window.visibleTextEditors) {
      this.decorate(
        editor,
        editor.viewColumn ? this.review.fileAt(editor.document.uri) : undefined,
      );
    }
  }

  private styleOf(mark: Mark, file: MarkedFile | undefined): vscode.TextEditorDecorationType {
    if (file?.kind === 'deleted') return this.deleted;
    if (mark.newLines.length === 0) return this.gap;
    return mark.owner === 'unknown' ? this.unknown : this.added;
  }

  private decorate(editor: vscode.TextEditor, file: MarkedFile | undefined): void {
    const { document } = editor;
    const marks = file?.marks ?? [];
    for (const style of [this.added, this.unknown, this.deleted, this.gap]) {
      const styled = marks.filter((mark) => this.styleOf(mark, file) === style);
      editor.setDecorations(
        style,
        styled.map((mark) => wholeLines(document, mark)),
      );
    }
    editor.setDecorations(
      this.ghost,
      marks.flatMap((mark) => ghosts(document, mark)),
    );
  }
}
