import * as vscode from 'vscode';
import { weakSpots } from '../../core/session';
import { Coalesced, Owner } from '../lifetime';
import type { CurrentRun } from '../runs/current-run';
import { sentenceMarkdown } from '../wording';

interface WeakLine {
  line: number;
  /** No test runs it. Otherwise tests run it, and miss a fault in it. */
  isUnrun: boolean;
  faults: string[];
}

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

/** The faults quote the project's code, so only the link below them is trusted. */
function hoverOf({ faults }: WeakLine): vscode.MarkdownString[] {
  const sentences = faults.map((text) => sentenceMarkdown(`${text}.`));
  const link = new vscode.MarkdownString(`[Strengthen the tests](command:${STRENGTHEN})`);
  link.isTrusted = { enabledCommands: [STRENGTHEN] };
  return [new vscode.MarkdownString(sentences.join('\n\n')), link];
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
    const byFile = this.weakLinesByFile();
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const path = this.currentRun.shown?.folder.pathOf(document.uri);
      const inFile = path === undefined ? [] : (byFile.get(path) ?? []);
      const lines = inFile.filter(({ line }) => line <= document.lineCount);
      const marksOf = (unrun: boolean): vscode.DecorationOptions[] =>
        lines
          .filter(({ isUnrun }) => isUnrun === unrun)
          .map((weak) => ({
            range: document.lineAt(weak.line - 1).range,
            hoverMessage: hoverOf(weak),
          }));
      editor.setDecorations(this.survived, marksOf(false));
      editor.setDecorations(this.unrun, marksOf(true));
    }
  }

  /** None while a file is unsaved, since they were measured on other text. */
  private weakLinesByFile(): Map<string, WeakLine[]> {
    const byFile = new Map<string, WeakLine[]>();
    const { shown, isBusy } = this.currentRun;
    if (!shown || isBusy || shown.session.state.unsaved.length > 0) return byFile;
    const { strength } = shown.session.result();
    if (!strength) return byFile;

    for (const { file, line, text } of weakSpots(strength)) {
      const lines = byFile.get(file) ?? [];
      byFile.set(file, lines);
      const last = lines.at(-1);
      if (last?.line === line) {
        last.faults.push(text);
        continue;
      }
      const isUnrun = strength.unrun.some((place) => place.file === file && place.line === line);
      lines.push({ line, isUnrun, faults: [text] });
    }
    return byFile;
  }
}
