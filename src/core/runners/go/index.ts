import { parseGoTest } from './arguments';
import { parseGoOutput } from './report';
import { planGoRun } from './plan';
import { launchIntercepted } from '../interception';
import { isFile } from '../../project/project-files';
import type { Runner } from '../runner';

export const goTest: Runner = {
  name: 'go test',

  async findCommand(root) {
    if (await isFile(root, 'go.mod')) return { command: 'go test ./...', foundIn: 'go.mod' };
    return (await isFile(root, 'go.work'))
      ? { command: 'go test work', foundIn: 'go.work' }
      : undefined;
  },

  recognises: ({ program, args }) =>
    program === 'gotestsum' || (program === 'go' && parseGoTest(args) !== undefined),

  async launch(run) {
    if (run.invocations.length === 0 && !(await isFile(run.root, 'go.mod'))) return undefined;
    const launch = await launchIntercepted(run, 'go', await planGoRun(run), (capture) =>
      parseGoOutput(capture, run),
    );
    // The switches with which the usual libraries rewrite snapshots.
    return (
      launch && {
        ...launch,
        env: { UPDATE_SNAPS: undefined, UPDATE_SNAPSHOTS: undefined, GOLDIE_UPDATE: undefined },
      }
    );
  },
};
