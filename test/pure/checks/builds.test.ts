import assert from 'node:assert/strict';
import { evidenceKey } from '../../../src/core/domain/evidence';
import { requestFor, suiteOf, testsPass } from '../../../src/core/checks';
import { startedState } from '../../support/run-state';

const keyOf = (options, purpose) => evidenceKey(requestFor(startedState(options), purpose, 'base'));

function record(state, purpose, build = undefined) {
  const request = requestFor(state, purpose, 'base');
  const report = { ending: 'exited', exitCode: 0, runners: [], tests: [], errors: [], build };
  state.evidence.set(evidenceKey(request), { request, report });
}

describe('evidence in a project with a build', () => {
  it('is keyed by the build command', () => {
    for (const purpose of ['suite', 'baseline', 'originals']) {
      assert.notEqual(keyOf({ buildCommand: 'a' }, purpose), keyOf({ buildCommand: 'b' }, purpose));
    }
  });

  it('is that of a project with none, under an empty build command', () => {
    const options = { projectBuild: 'make build', buildCommand: '' };
    assert.equal(keyOf(options, 'baseline'), keyOf({}, 'baseline'));
  });

  it('begins with the baseline, which shows whether the tests need output', () => {
    const { needs } = testsPass.judge(startedState({ projectBuild: 'make build' }), []);
    assert.equal(needs.purpose, 'baseline');
  });

  it('is made anew if it came without output, once any run has needed some', () => {
    const state = startedState({ projectBuild: 'make build' });
    record(state, 'baseline');
    record(state, 'suite');
    record(state, 'control', { outcome: 'built', durationMs: 1 });

    assert.equal(suiteOf(state), undefined);
    assert.equal(testsPass.judge(state, []).needs.purpose, 'baseline');
  });

  it('stands after a build that made no difference', () => {
    const state = startedState({ projectBuild: 'make build' });
    record(state, 'suite');
    record(state, 'baseline', { outcome: 'unneeded', durationMs: 1 });

    assert.notEqual(suiteOf(state), undefined);
  });
});
