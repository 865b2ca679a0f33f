import * as z from 'zod';
import { describeFailures, failuresOf, hasPassed } from '../checks';
import { Refusal } from '../domain/errors';
import type { TestReport } from '../domain/tests';
import { headAndTail } from '../util/wording';
import { defineTool } from './tool';

export const runTestsTool = defineTool({
  name: 'run_tests',
  description:
    "Run the project's tests. filter, a test name or a test file, runs only those; such a run is no evidence.",
  input: z.object({ filter: z.string().max(1000).optional() }),
  effect: 'external',
  timing: 'ordered',
  async run({ filter }, context) {
    if (!context.run.log.state.options.testCommand)
      throw new Refusal(
        'This project has no test command.',
        'Check your change by reading it, then finish.',
      );
    const report = await context.offTheClock(() =>
      context.gatherer.runSuite(filter?.trim() || undefined),
    );
    context.signal.throwIfAborted();
    const failures = failuresOf(report);
    const headline = headlineOf(report);
    const green =
      report.ending === 'exited' &&
      report.exitCode === 0 &&
      failures.length === 0 &&
      report.gap === undefined;
    // Output holds times, so a repeat is told by the results alone.
    const repeatKey = JSON.stringify([
      headline,
      failures.map(({ name, failure }) => [name, failure?.signature]),
    ]);
    const ranNothing = report.runners.length > 0 && !report.tests.some(hasPassed);
    if (green && ranNothing && filter?.trim())
      return {
        output: `${headline} No test ran with this filter. Leave it out to run them all.`,
        repeatKey,
        status: 'failed',
      };
    if (green && report.tests.length > 0) return { output: headline, repeatKey };
    const printed =
      failures.length > 0 && report.gap === undefined
        ? `\n\nEnd of the output:\n${headAndTail(report.output.trim().slice(-1500), 1500)}`
        : '';
    return {
      output: `${headline}\n\n${describeFailures(report)}${printed}`,
      repeatKey,
      status: green ? undefined : 'failed',
    };
  },
});

function headlineOf({ ending, exitCode, tests, errors, runners, gap }: TestReport): string {
  if (ending === 'setup-fault')
    return `Set-up fault, not a fault of the code: ${gap ?? 'the test command could not run.'}`;
  const count = (...statuses: string[]): number =>
    tests.filter(({ status }) => statuses.includes(status)).length;
  const counts =
    runners.length === 0
      ? ''
      : `${count('passed')} passed, ${count('failed') + errors.length} failed, ${count('skipped', 'todo')} skipped. `;
  return `${counts}${ending === 'timeout' ? 'Timed out.' : `Exit status ${exitCode ?? 'none'}.`}${gap ? ` ${gap}` : ''}`;
}
