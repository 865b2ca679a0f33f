// What "Fix with proofloop" knows of a test in the Testing view, whichever extension lists it.
import { stripVTControlCharacters } from 'node:util';
import type * as vscode from 'vscode';
import { codeBlock, listed } from '../../core/util/wording';
import { chooseFolder, type Folder } from '../folders';
import type { CurrentRun } from '../runs/current-run';
import { fromFailingTest } from '../tasks/starting-points';
import type { Draft } from '../tasks/task';
import { oneLine } from '../wording';
import type { TestingView } from './testing-view';

interface Failure {
  test: vscode.TestItem;
  message?: vscode.TestMessage;
}

/** The menu of a test passes each selected item. That of a failure passes it with its test. */
export type TestTarget = vscode.TestItem | Failure;

function asFailure(target: TestTarget): Failure {
  return 'test' in target ? target : { test: target };
}

/** A label may hold icons, as in `$(beaker) adds`. */
function nameOf({ label }: vscode.TestItem): string {
  return oneLine(label.replace(/(?<!\\)\$\([\w~-]+\)/g, ''));
}

/** With the groups around it. */
function fullNameOf(test: vscode.TestItem): string {
  return test.parent ? `${fullNameOf(test.parent)} > ${nameOf(test)}` : nameOf(test);
}

function placeIn(folder: Folder, uri?: vscode.Uri, range?: vscode.Range): string | undefined {
  const path = uri && folder.pathOf(uri);
  return path !== undefined && range ? `${path}:${range.start.line + 1}` : path;
}

function describeMessage(folder: Folder, failure: vscode.TestMessage): string[] {
  const { message, expectedOutput, actualOutput, location } = failure;
  const place = placeIn(folder, location?.uri, location?.range);
  const parts = {
    [place ? `At ${place}` : 'It says']: typeof message === 'string' ? message : message.value,
    Expected: expectedOutput,
    Actual: actualOutput,
  };
  return Object.entries(parts).flatMap(([title, text]) =>
    text ? [`${title}:`, codeBlock(stripVTControlCharacters(text), '')] : [],
  );
}

function describe(folder: Folder, { test, message }: Failure): string {
  const place = placeIn(folder, test.uri, test.range);
  const named = place ? `"${fullNameOf(test)}" (${place})` : `"${fullNameOf(test)}"`;
  const subject = test.children.size > 0 ? `a test of ${named}` : `the test ${named}`;
  const seen = message ? describeMessage(folder, message) : ['Run it to see how.'];
  return [`In the editor, ${subject} fails.`, ...seen].join('\n');
}

function goalFor(failures: Failure[]): string {
  const names = listed(failures.map(({ test }) => `"${nameOf(test)}"`));
  const isOneTest = failures.length === 1 && failures[0]?.test.children.size === 0;
  if (isOneTest) return `Make the test ${names} pass, without weakening it.`;
  return `Make the failing tests of ${names} pass, without weakening them.`;
}

export async function fromTestingView(
  { currentRun, testingView }: { currentRun: CurrentRun; testingView: TestingView },
  targets: TestTarget[],
): Promise<Draft | undefined> {
  const failures = targets.map(asFailure);
  const [first] = failures;
  if (!first) return undefined;

  const ownTest = testingView.testOf(first.test);
  const runFolder = ownTest && currentRun.requireIdle().folder;
  if (runFolder && failures.length === 1) return fromFailingTest(runFolder, ownTest);

  const folder = runFolder ?? (await chooseFolder(first.test.uri));
  if (!folder) return undefined;
  return {
    folder,
    goal: goalFor(failures),
    about: placeIn(folder, first.test.uri),
    context: failures.map((failure) => describe(folder, failure)).join('\n\n'),
  };
}
