import * as vscode from 'vscode';
import type { RunResult } from '../../core/domain/session';
import type { Place } from '../../core/domain/strength';
import { weakSpots } from '../../core/session';
import { Coalesced, Owner } from '../lifetime';
import { DIAGNOSTIC_SOURCE, MEND_FINDING_COMMAND, WAIVE_FINDING_COMMAND } from '../names';
import { readText } from '../review/read-text';
import type { CurrentRun } from '../runs/current-run';
import { oneLine } from '../wording';
import { type PlacedFinding, placedFindings } from './placed-findings';

interface Doubt extends Place {
  text: string;
  /** Never an error: the code may be right, and new errors go to the model as a language server's. */
  severity: vscode.DiagnosticSeverity;
  /** Shown after the source, in the Problems view. */
  topic: string;
  fixes: vscode.Command[];
}

interface ShownDoubt {
  diagnostic: vscode.Diagnostic;
  fixes: vscode.Command[];
}

const TITLE_CHARACTERS = 60;
const STRENGTHEN = { title: 'Strengthen the tests', command: 'proofloop.strengthen' };
const ANSWER = { title: 'Answer in the proofloop panel', command: 'proofloop.showPanel' };

/** Where a line has several findings, each fix says which it means. */
function fixesOf(finding: PlacedFinding, all: PlacedFinding[]): vscode.Command[] {
  const onItsLine = all.filter(({ file, line }) => file === finding.file && line === finding.line);
  const which = onItsLine.length > 1 ? `: ${oneLine(finding.text, TITLE_CHARACTERS)}` : '';
  const fix = (title: string, command: string): vscode.Command => ({
    title: title + which,
    command,
    arguments: [finding],
  });
  const waive = fix('Waive this finding', WAIVE_FINDING_COMMAND);
  return finding.remedy ? [fix('Mend with proofloop', MEND_FINDING_COMMAND), waive] : [waive];
}

function doubtsIn(result: RunResult): Doubt[] {
  const findings = placedFindings(result).map((finding, _index, all) => ({
    ...finding,
    severity: vscode.DiagnosticSeverity.Warning,
    topic: finding.check,
    fixes: fixesOf(finding, all),
  }));
  const spots = (result.strength ? weakSpots(result.strength) : []).map((spot) => ({
    ...spot,
    text: `${spot.text}.`,
    severity: vscode.DiagnosticSeverity.Information,
    topic: 'Weak tests',
    fixes: [STRENGTHEN],
  }));
  return [...findings, ...spots];
}

/** The line without its indentation. A place past the end is on the last line. */
function rangeOf(lines: string[], line: number): vscode.Range {
  const index = Math.max(0, Math.min(line, lines.length) - 1);
  const text = lines[index]?.trimEnd() ?? '';
  return new vscode.Range(index, text.length - text.trimStart().length, index, text.length);
}

/** A file that is gone has no line to mark, so its findings are in the panel alone. */
async function inFile(uri: vscode.Uri, doubts: Doubt[]): Promise<ShownDoubt[]> {
  const lines = (await readText(uri))?.split(/\r?\n/);
  if (!lines) return [];
  return doubts.map(({ line, text, severity, topic, fixes }) => {
    const diagnostic = new vscode.Diagnostic(rangeOf(lines, line), text, severity);
    diagnostic.source = DIAGNOSTIC_SOURCE;
    diagnostic.code = topic;
    return { diagnostic, fixes };
  });
}

/** Findings and weak spots in the Problems view, with their quick fixes. */
export class Diagnostics extends Owner implements vscode.CodeActionProvider {
  private readonly collection = this.own(
    vscode.languages.createDiagnosticCollection(DIAGNOSTIC_SOURCE),
  );
  /** By the file's URI. */
  private shown = new Map<string, ShownDoubt[]>();

  constructor(private readonly currentRun: CurrentRun) {
    super();
    const { request } = this.own(new Coalesced(50, () => this.render()));
    this.own(currentRun.onDidChange(request));
    this.own(
      vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, this, {
        providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
      }),
    );
  }

  provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const here = (this.shown.get(document.uri.toString()) ?? []).filter(({ diagnostic }) => {
      const { line } = diagnostic.range.start;
      return range.start.line <= line && line <= range.end.line;
    });
    // A fix that several diagnostics share is offered once.
    const mended = new Map<vscode.Command, vscode.Diagnostic[]>();
    for (const { diagnostic, fixes } of here) {
      for (const fix of this.currentRun.isAsking ? [ANSWER] : fixes) {
        mended.set(fix, [...(mended.get(fix) ?? []), diagnostic]);
      }
    }
    const kind = vscode.CodeActionKind.QuickFix;
    return [...mended].map(([command, diagnostics]) => ({
      title: command.title,
      kind,
      diagnostics,
      command,
    }));
  }

  private async render(): Promise<void> {
    const run = this.currentRun.atRest;
    const shown = new Map<string, ShownDoubt[]>();
    if (run) {
      const doubts = doubtsIn(run.session.result());
      for (const path of new Set(doubts.map(({ file }) => file))) {
        const uri = run.folder.uriOf(path);
        const ofFile = doubts.filter(({ file }) => file === path);
        shown.set(uri.toString(), await inFile(uri, ofFile));
      }
    }

    for (const uri of this.shown.keys()) {
      if (!shown.has(uri)) this.collection.delete(vscode.Uri.parse(uri));
    }
    for (const [uri, doubts] of shown) {
      // Setting them anew would cancel the quick fixes that the user is opening.
      if (JSON.stringify(doubts) === JSON.stringify(this.shown.get(uri))) continue;
      const diagnostics = doubts.map(({ diagnostic }) => diagnostic);
      this.collection.set(vscode.Uri.parse(uri), diagnostics);
    }
    this.shown = shown;
  }
}
