import assert from 'node:assert/strict';
import { ruleFor } from '../../../src/core/policy/rule-offer';
import { isRule, objectToExtraWords } from '../../../src/core/policy/rules';

describe('the rule that "Always allow here" stores', () => {
  const widened = {
    'npx eslint src --max-warnings 0': 'npx eslint',
    'pytest -q -k dates tests/test_a.py': 'pytest',
    'python3 -m mypy --strict src': 'python3 -m mypy',
    'uv run pytest -x': 'uv run pytest',
    'npx tsc --noEmit -p packages/a': 'npx tsc --noEmit',
    'go vet ./...': 'go vet',
    'cargo clippy --all-targets': 'cargo clippy',
    'npm run lint --silent': 'npm run lint',
    'npm run lint -- --quiet': 'npm run lint',
    'node scripts/report.js --verbose': 'node scripts/report.js',
    'make lint -j4': 'make lint',
    'npm publish --dry-run --silent': 'npm publish --dry-run',
  };
  for (const [command, rule] of Object.entries(widened)) {
    it(`is "${rule}" for "${command}"`, () => assert.equal(ruleFor(command.split(' ')), rule));
  }

  it('keeps every word that may hold the command back', () => {
    for (const command of [
      'git clean -n',
      'git branch -a',
      'make -j4',
      'make -j4 lint',
      'black src --check',
      'kubectl -n prod get pods',
      'npx eslint --fix src',
      'npx -y eslint src',
      'node -e pytest',
      'npx rm a -i',
    ]) {
      assert.equal(ruleFor(command.split(' ')), command);
    }
  });

  it('never covers an option that forces or rewrites', () => {
    for (const option of ['--force', '--fix', '--updateSnapshot', '--basetemp=src']) {
      assert.match(objectToExtraWords([option]) ?? '', /may write/);
    }
  });
});

describe('an entry of the allow-list', () => {
  it('is one plain command', () => {
    const texts = ['npm run lint', 'a && b', 'a > b', 'CI=1 a', '"open', ' '];
    assert.deepEqual(texts.filter(isRule), ['npm run lint']);
  });
});
