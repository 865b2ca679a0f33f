import type * as vscode from 'vscode';
import type { LabelledHunk, SpecialCaseHint } from '../../core/domain/explanation';
import { printableName } from '../../core/util/wording';
import type { ShownRun } from '../runs/current-run';
import { lensTitle, oneLine, withoutIcons } from '../wording';

/** Something that the proof says about lines [first, last] of a file, from 0. */
export interface Label {
  first: number;
  last: number;
  title: string;
  tooltip: string;
}

const quoted = (text: string): string => `“${withoutIcons(printableName(oneLine(text, 50)))}”`;

function wordingOf({ label, tests, note }: LabelledHunk): Pick<Label, 'title' | 'tooltip'> {
  const why = note ? ` (${withoutIcons(note)})` : '';
  switch (label) {
    case 'needed': {
      const more = tests.length > 1 ? ` and ${tests.length - 1} more` : '';
      return {
        title: lensTitle('beaker', `Needed by ${quoted(tests[0] ?? 'the proof')}${more}`),
        tooltip: ['Without this change, these tests fail:', ...tests.map(printableName)].join('\n'),
      };
    }
    case 'needed-to-build':
      return {
        title: lensTitle('tools', 'Needed to build'),
        tooltip: 'Without this change, the proving tests do not compile or load.',
      };
    case 'not-needed':
      return {
        title: lensTitle('eye', `Not needed by the proof${why}`),
        tooltip:
          'The proving tests pass without this change. That means untested, not wrong: read it with care.',
      };
    case 'not-examined':
      return {
        title: lensTitle('circle-outline', `Not examined${why}`),
        tooltip: 'No test run says whether the proof needs this change.',
      };
  }
}

function hintLabel({ line, literal, testFile }: SpecialCaseHint): Label {
  const tooltip = `A value from ${printableName(testFile)} now appears in a condition here. This is only a hint: check that the fix is general.`;
  return {
    first: line - 1,
    last: line - 1,
    title: lensTitle('lightbulb', `May special-case the test's ${quoted(literal)}`),
    tooltip,
  };
}

/** Labels hold for exact file contents, so any edit hides them until those contents are back. */
export function labelsFor(shown: ShownRun | undefined, document: vscode.TextDocument): Label[] {
  if (!shown || document.isDirty) return [];
  const { explanation, state } = shown.session;
  if (explanation?.snapshot !== state.snapshot || state.unsaved.length > 0) return [];
  const path = shown.folder.pathOf(document.uri);
  return [
    ...explanation.hunks
      .filter(({ file }) => file === path)
      .map((hunk) => ({
        first: hunk.line - 1,
        last: hunk.line - 1 + Math.max(hunk.lineCount - 1, 0),
        ...wordingOf(hunk),
      })),
    ...explanation.hints.filter(({ file }) => file === path).map(hintLabel),
  ];
}
