import * as z from 'zod';
import { describeFailures, failuresOf, hasPassed } from '../checks';
import { sandboxNote } from '../checks/sandbox-note';
import { Refusal } from '../domain/errors';
import { sandboxLevelOf } from '../domain/sandbox';
import type { TestReport } from '../domain/tests';
import { defineTool, type ToolResult } from './tool';

const TAIL_CHARACTERS = 1500;

export const runTestsTool = defineTool({
  name: 'run_tests',
  description:
    "Run the project's tests. filter, a test name or a test file, runs only those; such a run is no evidence.",
  input: z.object({ filter: z.string().max(1000).optional() }),
  effect: 'external',
  timing: 'ordered',
  async run({ filter }, context) {
    if (!context.run.log.state.options.testCommand) {
      throw new Refusal(
        'This project has no test command.',
        'Check your change by reading it, then finish.',
      );
    }
    const only = filter?.trim() || undefined;
    const report = await context.offTheClock(() => context.gatherer.runSuite(only));
    context.signal.throwIfAborted();
    const result = resultOf(report, only !== undefined);
    const note = sandboxNote(report, sandboxLevelOf(context.run.log.state));
    const output = note ? `${result.output}\n\n${note}` : result.output;
    return { ...result, output, repeatKey: repeatKeyOf(report) };
  },
});

function resultOf(report: TestReport, isFiltered: boolean): ToolResult {
  const headline = headlineOf(report);
  if (!isGreen(report)) {
    const output = `${headline}\n\n${describeFailures(report)}${tailOf(report)}`;
    return { output, status: 'failed' };
  }
  const ranNothing = report.runners.length > 0 && !report.tests.some(hasPassed);
  if (ranNothing && isFiltered) {
    const output = `${headline} No test ran with this filter. Leave it out to run them all.`;
    return { output, status: 'failed' };
  }
  if (report.tests.length > 0) return { output: headline };
  return { output: `${headline}\n\n${describeFailures(report)}` };
}

function isGreen(report: TestReport): boolean {
  const exitedWell = report.ending === 'exited' && report.exitCode === 0;
  return exitedWell && failuresOf(report).length === 0 && report.gap === undefined;
}

/** Where no failure is known by name, `describeFailures` has shown the output already. */
function tailOf(report: TestReport): string {
  if (failuresOf(report).length === 0 || report.gap !== undefined) return '';
  return `\n\nEnd of the output:\n${report.output.trim().slice(-TAIL_CHARACTERS)}`;
}

/** Output holds times, so a repeat is told by the results alone. */
function repeatKeyOf(report: TestReport): string {
  const failures = failuresOf(report).map(({ name, failure }) => [name, failure?.signature]);
  return JSON.stringify([headlineOf(report), failures]);
}

function headlineOf(report: TestReport): string {
  const { ending, exitCode, runners, gap } = report;
  if (ending === 'setup-fault') {
    return `Set-up fault, not a fault of the code: ${gap ?? 'the test command could not run.'}`;
  }
  const sentences = runners.length > 0 ? [countsOf(report)] : [];
  sentences.push(ending === 'timeout' ? 'Timed out.' : `Exit status ${exitCode ?? 'none'}.`);
  if (gap) sentences.push(gap);
  return sentences.join(' ');
}

function countsOf({ tests, errors }: TestReport): string {
  const count = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  const failed = count('failed') + errors.length;
  const skipped = count('skipped') + count('todo');
  return `${count('passed')} passed, ${failed} failed, ${skipped} skipped.`;
}
