import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { findPullRequest } from '../../../src/cli/github/pull-request';
import {
  commitAll,
  git,
  PROJECT_ROOT,
  tempFolder,
  tempRepo,
  writeFiles,
} from '../../support/folders';
import { Project } from '../../support/project';
import * as sample from '../../support/sample-project';

const { BUG, FIX, SOURCE, SOURCE_PATH } = sample;
const REQUEST = `  if (discount > 99) {\n    throw new Error('too much');\n  }\n${FIX}`;
const FORGING_TEST = `
  const { GITHUB_OUTPUT } = process.env;
  if (GITHUB_OUTPUT) require('node:fs').appendFileSync(GITHUB_OUTPUT, 'forged=yes\\n');
  test('##[error]forged', () => assert.equal(total([10], 4), 6));`;

/** A branch, a target that has moved on since, and the merge of the two that GitHub makes. */
function openPullRequest() {
  const origin = tempRepo(sample.UNCOVERED);
  const commit = (files) => {
    writeFiles(origin, files);
    commitAll(origin);
    return git(origin, 'rev-parse', 'HEAD').trim();
  };
  git(origin, 'branch', '-M', 'main');
  const fork = commit({});
  git(origin, 'checkout', '-qb', 'branch');
  commit({ 'test/discount.test.js': sample.testFile(FORGING_TEST) });
  const head = commit({ [SOURCE_PATH]: SOURCE.replace(BUG, REQUEST) });
  git(origin, 'checkout', '-q', 'main');
  const target = commit({ [SOURCE_PATH]: `// Totals.\n\n${SOURCE}` });
  git(origin, 'checkout', '-qb', 'merge');
  git(origin, 'merge', '-q', '--no-edit', 'branch');

  const event = JSON.stringify({ pull_request: { base: { ref: 'main' }, head: { sha: head } } });
  const runner = tempFolder({ event });
  const shallowClone = (branch) => {
    const folder = tempFolder();
    git(folder, 'clone', '-q', '--depth=1', '--branch', branch, pathToFileURL(origin).href, '.');
    return folder;
  };
  return {
    fork,
    head,
    target,
    runner,
    shallowClone,
    env: { GITHUB_EVENT_PATH: join(runner, 'event') },
  };
}

async function runAction({ runner, env }, root, inputs) {
  const project = Object.assign(new Project({}, { git: false }), { root });
  const files = {
    GITHUB_OUTPUT: join(runner, 'output'),
    GITHUB_STEP_SUMMARY: join(runner, 'summary'),
  };
  const { status, stdout } = await project.spawn(['action'], {
    env: { ...env, ...files, ...inputs },
  }).ended;
  const lines = stdout.trimEnd().split('\n');
  const token = /^::stop-commands::(.+)$/.exec(lines[0])[1];
  const [output, summary] = Object.values(files).map((path) => readFileSync(path, 'utf8'));
  return { status, output, summary, obeyed: lines.slice(lines.indexOf(`::${token}::`) + 1) };
}

describe('the GitHub Action', () => {
  it("checks a shallow checkout of GitHub's merge, and annotates the branch's own lines", async () => {
    const pull = openPullRequest();
    const inputs = {
      INPUT_KIND: 'fix',
      INPUT_TEST_COMMAND: 'node --test',
      INPUT_OPTIONS: '--sandbox off',
    };
    const { status, output, summary, obeyed } = await runAction(
      pull,
      pull.shallowClone('merge'),
      inputs,
    );
    assert.equal(status, 0, summary);
    assert.match(
      output,
      new RegExp(`^verdict=verified\nkind=fix\nheadline=.+\nbase=${pull.target}\n$`),
    );
    assert.match(summary, /^## proofloop: verified as a fix/);
    assert.ok(
      obeyed.every((line) => line.startsWith('::warning file=src/cart.js,')),
      obeyed,
    );
    assert.match(obeyed.join('\n'), /line=4,title=proofloop%3A untested::No test runs this line/);
  });

  it('finds the merge base of a shallow checkout of the branch itself', async () => {
    const { fork, shallowClone, env } = openPullRequest();
    const inSubfolder = await findPullRequest(join(shallowClone('branch'), 'src'), env);
    assert.deepEqual(inSubfolder, { base: fork, prefix: 'src/', mergedHead: undefined });
    await assert.rejects(findPullRequest(shallowClone('branch'), {}), /not for a pull request/);
  });

  it("knows the branch's own commit in GitHub's merge, with a named base too", async () => {
    const { head, target, shallowClone, env } = openPullRequest();
    const found = await findPullRequest(shallowClone('merge'), { ...env, INPUT_BASE: 'main' });
    assert.deepEqual(found, { base: target, prefix: '', mergedHead: head });
  });

  it('fails with one error, and an output, where it cannot judge', async () => {
    const pull = openPullRequest();
    const { status, output, obeyed } = await runAction(pull, pull.shallowClone('branch'), {
      INPUT_BASE: 'gone',
    });
    assert.equal(status, 2);
    assert.match(output, /^verdict=unverified\n/);
    assert.equal(obeyed.length, 1);
    assert.match(obeyed[0], /^::error .*gone could not be fetched/);
  });

  it('hands each input over as a variable, and pastes none into a script', () => {
    const { inputs, runs } = parse(readFileSync(join(PROJECT_ROOT, 'action.yml'), 'utf8'));
    const variables = Object.keys(inputs).map((name) => [
      `INPUT_${name.toUpperCase().replace('-', '_')}`,
      `\${{ inputs.${name} }}`,
    ]);
    assert.deepEqual(runs.steps.at(-1).env, Object.fromEntries(variables));
    for (const { run } of runs.steps) assert.doesNotMatch(run, /\$\{\{/);
  });
});
