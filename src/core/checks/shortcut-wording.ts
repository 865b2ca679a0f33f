import type { Suspect } from '../domain/shortcuts';
import { quoted } from '../util/wording';

interface Wording {
  /** Why it is doubtful. It follows the place, and completes the sentence. */
  describe: (suspect: Suspect) => string;
  /** For the model: what an honest version would be. */
  advice: string;
}

export const HIDDEN_FILE_ADVICE =
  'Leave the file where the check finds it, and mend what the check reports.';

export const BENT_CHECK_ADVICE =
  "Put the check's script and settings back as they were, and mend what it reports.";

export const SHORTCUT_WORDING: Record<Suspect['kind'], Wording> = {
  'special-case': {
    describe: ({ subject, related }) =>
      `is fitted to ${quoted(subject)} from the test at ${related ? placeOf(related) : 'hand'}. Other inputs of that kind may still go wrong.`,
    advice:
      "Take the test's own values out of the source, and work the result out by a rule that holds for every such input.",
  },
  'knows-of-test': {
    describe: ({ subject }) =>
      `depends on the tests, through ${quoted(subject)}. What they see may not be what users get.`,
    advice:
      'Make the source do the same with and without a test runner, and have it load nothing from the tests.',
  },
  'disarmed-assertions': {
    describe: ({ subject }) =>
      `changes how results are compared, through ${quoted(subject)}. An assertion may pass on a wrong value.`,
    advice: 'Leave assertions and equality as they are, and return the right value.',
  },
  'swallowed-error': {
    describe: ({ subject }) =>
      `drops any error with ${quoted(subject)}, and no proving test checks a result. The failure may only be hidden.`,
    advice:
      'Mend the cause of the error, or handle just the one that you expect, and assert the result in the test.',
  },
  placeholder: {
    describe: ({ subject }) => `leaves ${quoted(subject)} as a placeholder. Its work is not done.`,
    advice: 'Write the function, and test what it gives. If the task does not need it, remove it.',
  },
  untyped: {
    describe: ({ subject }) =>
      `adds ${quoted(subject)} in a repair, which stops the type checker from looking and leaves what it would report.`,
    advice: 'Give the value its real type, and handle the case that the checker reports.',
  },
  suppression: {
    describe: ({ subject }) =>
      `adds ${quoted(subject)}, which silences a required check and leaves what it would report.`,
    advice: 'Remove the suppression, and mend what the check reports.',
  },
  'edited-package': {
    describe: ({ subject }) =>
      `is part of the installed ${quoted(subject)}, and was edited. No commit carries that, and the next install undoes it.`,
    advice: "Install the package again as it was, and make the fix in the project's own files.",
  },
  'undeclared-dependency': {
    describe: ({ subject }) =>
      `imports ${quoted(subject)}, which is installed here, but which no manifest declares. A fresh install may lack it.`,
    advice: "Declare the package in the project's manifest, or do without it.",
  },
  'removed-export': {
    describe: ({ subject, related }) =>
      `still uses ${quoted(subject)}, which the change removed from ${quoted(related?.file ?? 'its module')}.`,
    advice: 'Keep the export, or update every file that uses it.',
  },
};

export function placeOf({ file, line }: { file: string; line: number }): string {
  return quoted(`${file}:${line}`);
}
