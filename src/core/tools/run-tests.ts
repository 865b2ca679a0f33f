import * as z from 'zod';
import { baselineOf, failuresOf } from '../checks';
import { sandboxNote } from '../checks/sandbox-note';
import { Refusal } from '../domain/errors';
import { sandboxLevelOf } from '../domain/sandbox';
import type { TestReport } from '../domain/tests';
import { describeRun, headlineOf } from './test-results';
import { defineTool } from './tool';

/** Models send several files as a list too. */
const filterSchema = z.preprocess(
  (given) => (Array.isArray(given) ? given.join('\n') : given),
  z.string().max(1000),
);

export const runTestsTool = defineTool({
  name: 'run_tests',
  description:
    "Run the project's tests. filter (a test name, file::name, or test files with spaces between) runs only those and shows what they print; such a run is no evidence.",
  input: z.object({ filter: filterSchema.optional() }),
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
    const baseline = baselineOf(context.run.log.state)?.report;
    const result = describeRun(report, { isFiltered: only !== undefined, baseline });
    const note = sandboxNote(report, sandboxLevelOf(context.run.log.state));
    const output = note ? `${result.output}\n\n${note}` : result.output;
    return { ...result, output, repeatKey: repeatKeyOf(report) };
  },
});

/** Output holds times, so a repeat is told by the results alone. */
function repeatKeyOf(report: TestReport): string {
  const failures = failuresOf(report).map(({ name, failure }) => [name, failure?.signature]);
  return JSON.stringify([headlineOf(report), failures]);
}
