import * as vscode from 'vscode';
import type { TestResult } from '../../core/domain/tests';
import { printableText } from '../../core/util/wording';
import type { Folder } from '../folders';
import { oneLine, withoutIcons } from '../wording';
import { lineOf } from './listed-tests';

const OUTPUT =
  'proofloop lists only the tests that fail, and those that prove the change. Its panel has the verdict and the whole output.\r\n';

function startOf(line: number): vscode.Range {
  const index = Math.max(0, line - 1);
  return new vscode.Range(index, 0, index, 0);
}

function messageOf(folder: Folder, item: vscode.TestItem, test: TestResult): vscode.TestMessage {
  const message = new vscode.TestMessage(printableText(test.failure?.message ?? 'It failed.'));
  const { location } = test.failure ?? {};
  if (location) {
    message.location = new vscode.Location(folder.uriOf(location.file), startOf(location.line));
  } else if (item.uri && item.range) {
    message.location = new vscode.Location(item.uri, item.range);
  }
  return message;
}

/** proofloop's part of the Testing view. It is there for as long as this object lives. */
export class TestList implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController('proofloop', 'proofloop');
  private tests = new Map<vscode.TestItem, TestResult>();

  constructor(
    readonly folder: Folder,
    verify: (token: vscode.CancellationToken) => Promise<void>,
  ) {
    // Not as a default, so that "Run Tests" stays with the project's own test extension.
    const isDefault = false;
    this.controller.createRunProfile(
      'Verify again',
      vscode.TestRunProfileKind.Run,
      (_request, token) => verify(token),
      isDefault,
    );
  }

  testOf(item: vscode.TestItem): TestResult | undefined {
    return this.tests.get(item);
  }

  show(tests: TestResult[]): void {
    const ids = new Set<string>();
    this.tests = new Map(tests.map((test) => [this.itemFor(test, ids), test]));
    this.controller.items.replace([...this.tests.keys()]);
    this.report();
  }

  /** Dims the results. */
  markStale(): void {
    this.controller.invalidateTestResults();
  }

  dispose(): void {
    // The editor keeps the messages of the last results beside their lines, until there are newer.
    const hasMessages = [...this.tests.values()].some(({ status }) => status === 'failed');
    if (hasMessages) this.show([]);
    this.controller.dispose();
  }

  private itemFor(test: TestResult, takenIds: Set<string>): vscode.TestItem {
    const { file, name, status } = test;
    let id = JSON.stringify([file, name]);
    // Names can repeat.
    while (takenIds.has(id)) id += '+';
    takenIds.add(id);

    const uri = file ? this.folder.uriOf(file) : undefined;
    const item = this.controller.createTestItem(id, withoutIcons(oneLine(name)), uri);
    const line = lineOf(test);
    if (uri && line !== undefined) item.range = startOf(line);
    item.description = status === 'passed' ? 'proves the change' : file;
    return item;
  }

  /** Takes no focus, opens no view, and is not kept for the next window. */
  private report(): void {
    const request = new vscode.TestRunRequest(undefined, undefined, undefined, false, true);
    const run = this.controller.createTestRun(request, 'proofloop', false);
    run.appendOutput(OUTPUT);
    for (const [item, test] of this.tests) {
      if (test.status === 'passed') run.passed(item);
      else run.failed(item, messageOf(this.folder, item, test));
    }
    run.end();
  }
}
