import { parseGoTest } from './arguments';
import { parseGoOutput } from './report';
import { planGoRun } from './plan';
import { launchIntercepted } from '../interception';
import { packageIn } from './modules';
import { isFile, namesIn } from '../../project';
import type { Runner } from '../runner';

/** Unsets the switches with which the usual libraries rewrite snapshots. */
const NO_SNAPSHOT_UPDATES = {
  UPDATE_SNAPS: undefined,
  UPDATE_SNAPSHOTS: undefined,
  GOLDIE_UPDATE: undefined,
};

export const goTest: Runner = {
  name: 'go test',

  async findCommand(root) {
    if (await isFile(root, 'go.mod')) return { command: 'go test ./...', foundIn: 'go.mod' };
    if (await isFile(root, 'go.work')) return { command: 'go test work', foundIn: 'go.work' };
    const hasTests = (await namesIn(root)).some((name) => name.endsWith('_test.go'));
    if (hasTests && (await packageIn(root))) return { command: 'go test ./...', foundIn: 'go.mod' };
    return undefined;
  },

  recognises: ({ program, args }) =>
    program === 'gotestsum' || (program === 'go' && parseGoTest(args) !== undefined),

  async launch(request) {
    const { root, invocations } = request;
    if (invocations.length === 0 && !(await isFile(root, 'go.mod'))) return undefined;
    const setup = await launchIntercepted(request, {
      program: 'go',
      plan: await planGoRun(request),
      parse: (capture) => parseGoOutput(capture, request),
    });
    return setup && { ...setup, env: NO_SNAPSHOT_UPDATES };
  },
};
