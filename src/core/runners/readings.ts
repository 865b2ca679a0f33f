import { messageOf } from '../domain/errors';
import type { ProcessResult } from '../process';
import type { Stage } from '../project';
import type { LaunchedRunner } from './launch';
import type { Runner, RunnerResult } from './runner';

/** What one runner reported, and the stages that it recognised. */
export interface Reading extends RunnerResult {
  runner: Runner;
  stages: Stage[];
}

/** The results of the runners that were expected or seen. */
export async function readResults(
  launched: LaunchedRunner[],
  result: ProcessResult,
): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const each of launched.filter(({ runner }) => !runner.lastResort)) {
    readings.push(await readOne(each, result));
  }
  for (const each of launched.filter(({ runner }) => runner.lastResort)) {
    const isNeeded = each.stages.length > 0 || !readings.some(hasReported);
    if (isNeeded) readings.push(await readOne(each, result));
  }
  const overriding = readings.find(({ runner, starts }) => runner.overridesOthers && starts > 0);
  return overriding ? [overriding] : readings.filter(isRelevant);
}

async function readOne(launched: LaunchedRunner, result: ProcessResult): Promise<Reading> {
  const { runner, stages, setup } = launched;
  try {
    return { ...(await setup.read(result)), runner, stages };
  } catch (error) {
    const gap = `The results of ${runner.name} could not be read: ${messageOf(error)}`;
    return { tests: [], errors: [], starts: 1, isolatesFiles: false, gap, runner, stages };
  }
}

function hasReported({ starts, tests }: Reading): boolean {
  return starts > 0 || tests.length > 0;
}

function isRelevant(reading: Reading): boolean {
  const wasExpected = reading.stages.length > 0;
  const hasProblem = reading.errors.length > 0 || Boolean(reading.gap ?? reading.setupFault);
  return wasExpected || hasReported(reading) || hasProblem;
}
