import * as vscode from 'vscode';
import type { Place } from '../../core/domain/strength';
import { Coalesced, Owner } from '../lifetime';
import type { CurrentRun } from '../runs/current-run';

const STRENGTHEN = 'proofloop.strengthen';

function gutterStyle(media: vscode.Uri, icon: string): vscode.TextEditorDecorationType {
  const iconFor = (theme: string): vscode.ThemableDecorationRenderOptions => ({
    gutterIconPath: vscode.Uri.joinPath(media, 'gutter', `${icon}-${theme}.svg`),
    gutterIconSize: 'contain',
  });
  return vscode.window.createTextEditorDecorationType({
    light: iconFor('light'),
    dark: iconFor('dark'),
    overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.warningForeground'),
    overviewRulerLane: vscode.OverviewRulerLane.Right,
  });
}

/** The line's diagnostics say what is weak, in the same hover. */
function strengthenLink(): vscode.MarkdownString {
  const link = new vscode.MarkdownString(`[Strengthen the tests](command:${STRENGTHEN})`);
  link.isTrusted = { enabledCommands: [STRENGTHEN] };
  return link;
}

/** Marks, in the gutter, the changed lines that no test runs or whose fault no test notices. */
export class WeakLines extends Owner {
  private readonly survived: vscode.TextEditorDecorationType;
  private readonly unrun: vscode.TextEditorDecorationType;

  constructor(
    private readonly currentRun: CurrentRun,
    media: vscode.Uri,
  ) {
    super();
    this.survived = this.own(gutterStyle(media, 'survived'));
    this.unrun = this.own(gutterStyle(media, 'unrun'));
    const { request } = this.own(new Coalesced(50, () => this.render()));
    this.own(currentRun.onDidChange(request));
    this.own(vscode.window.onDidChangeVisibleTextEditors(request));
    this.own(
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        // A file that was changed on disk is read again only after the event that told of it.
        if (!document.isDirty && currentRun.shown?.folder.pathOf(document.uri)) request();
      }),
    );
  }

  private render(): void {
    const run = this.currentRun.atRest;
    const { survivors = [], unrun = [] } = run?.session.result().strength ?? {};
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const path = run?.folder.pathOf(document.uri);
      const marksAt = (places: Place[]): vscode.DecorationOptions[] => {
        const here = places.filter(({ file, line }) => file === path && line <= document.lineCount);
        return [...new Set(here.map(({ line }) => line))].map((line) => ({
          range: document.lineAt(line - 1).range,
          hoverMessage: strengthenLink(),
        }));
      };
      editor.setDecorations(this.survived, marksAt(survivors));
      editor.setDecorations(this.unrun, marksAt(unrun));
    }
  }
}
