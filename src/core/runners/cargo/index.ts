import { isFile, parseToml, readText } from '../../project';
import { launchIntercepted } from '../interception';
import type { Runner } from '../runner';
import { parseCargoTest } from './arguments';
import { freshenBackdated, seedTargetFolder, targetFolder } from './build-cache';
import { planCargoRun } from './plan';
import { parseCargoOutput } from './report';

const NO_SNAPSHOT_UPDATES = {
  INSTA_UPDATE: 'no',
  INSTA_FORCE_PASS: undefined,
  UPDATE_EXPECT: undefined,
  SNAPSHOTS: undefined,
  TRYBUILD: undefined,
};
const USUAL_OUTPUT = {
  RUST_TEST_NOCAPTURE: undefined,
  CARGO_TERM_QUIET: 'false',
  CARGO_TERM_VERBOSE: 'false',
};

export const cargoTest: Runner = {
  name: 'cargo test',

  async findCommand(root) {
    const manifest = await readText(root, 'Cargo.toml');
    if (manifest === undefined) return undefined;
    const table = parseToml(manifest);
    // The command outlasts the repair of a broken manifest, and --workspace suits any project.
    const mayBeWorkspace = table === undefined || 'workspace' in table;
    const command = mayBeWorkspace ? 'cargo test --workspace' : 'cargo test';
    return { command, foundIn: 'Cargo.toml' };
  },

  recognises: ({ program, args }) => program === 'cargo' && parseCargoTest(args) !== undefined,

  async launch(request) {
    const { root, invocations } = request;
    if (invocations.length === 0 && !(await isFile(root, 'Cargo.toml'))) return undefined;
    const setup = await launchIntercepted(request, {
      program: 'cargo',
      plan: await planCargoRun(request),
      parse: (capture) => parseCargoOutput(capture, request),
    });
    if (!setup) return undefined;

    await freshenBackdated(request);
    const target = await targetFolder(request);
    if (target) await seedTargetFolder(request, target);
    const folders = target ? { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target } : {};
    return { ...setup, env: { ...NO_SNAPSHOT_UPDATES, ...USUAL_OUTPUT, ...folders } };
  },
};
