import type { SandboxLevel } from '../../domain/sandbox';
import { type Executor, sandboxExecutor } from '../../process';
import type { RunContext } from '../run-context';
import { commandConfinement, commandEnvironment } from './command-confinement';
import { type CopyUnderTest, testConfinement } from './test-confinement';

/** What a process is, which decides what it may reach. */
export type Workload =
  /** Tests, a build or a check: in that copy, or else in the workspace. */
  | { kind: 'tests'; sandbox: SandboxLevel | undefined; copy?: CopyUnderTest }
  | { kind: 'sandboxed-command' };

/** A command that the user has approved or allowed goes to `run.executor` itself. */
export function executorFor(run: RunContext, workload: Workload): Executor {
  if (workload.kind === 'sandboxed-command') return commandExecutor(run);
  const { sandbox, copy } = workload;
  if (!sandbox) return run.executor;
  return sandboxExecutor(() => testConfinement(run, sandbox, copy));
}

function commandExecutor(run: RunContext): Executor {
  return {
    async run(request) {
      const env = await commandEnvironment(run);
      const executor = sandboxExecutor(() => commandConfinement(run, env));
      return executor.run({ ...request, env: { ...env, ...request.env } });
    },
  };
}
