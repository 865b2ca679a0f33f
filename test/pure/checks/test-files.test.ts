import assert from 'node:assert/strict';
import { mayImport } from '../../../src/core/evidence/standalone-tests';
import { unreachedFiles, withoutGoHelpers } from '../../../src/core/evidence/unreached-files';
import { OLD_FILE, passed, report } from './states';

describe('a mention of test/cart.js', () => {
  const mentions = {
    "require('./cart')": true,
    "import '../test/cart.ts'": true,
    "import { rows } from '@tests/cart'": true,
    'require(`./${folder}/cart`)': true,
    "require(join(__dirname, 'cart.js'))": true,
    "require('../src/cart')": false,
    "test('cart', () => {})": false,
  };
  for (const [text, wanted] of Object.entries(mentions)) {
    it(`${wanted ? 'may be an' : 'is no'} import in ${text}`, () => {
      assert.equal(mayImport({ path: 'test/tax.js', text }, 'test/cart.js'), wanted);
    });
  }
});

describe('the test files that a run left out', () => {
  const LEFT_OUT = 'test/deep/tax.test.ts';
  const PATHS = [
    OLD_FILE,
    LEFT_OUT,
    'test/helpers.js',
    'test/test-utils.js',
    'src/cart.js',
    'tools/test_release.py',
  ];

  it('are named like tests, in a language that it ran', () => {
    assert.deepEqual(unreachedFiles(report([passed('sums')]), PATHS), [LEFT_OUT]);
  });

  it('are not those in which Go has nothing to run', async () => {
    const texts = {
      'tagged_test.go': 'package a\nfunc TestSum(t *testing.T) {}\n',
      'checked_test.go': 'package a\nfunc ExampleSum() {\n\tSum()\n\t// Output: 3\n}\n',
      'shown_test.go': 'package a\nfunc ExampleSum() { Sum() }\n',
      'main_test.go': 'package a\nfunc TestMain(m *testing.M) {}\nfunc check() {}\n',
    };

    const left = await withoutGoHelpers(Object.keys(texts), (path) => Promise.resolve(texts[path]));

    assert.deepEqual(left, ['tagged_test.go', 'checked_test.go']);
  });

  it('are unknown where a test has no file, or the run ended early', () => {
    assert.deepEqual(unreachedFiles(report([passed('sums'), passed('taxes', '')]), PATHS), []);
    assert.deepEqual(unreachedFiles(report([passed('sums')], { gap: 'Crashed.' }), PATHS), []);
  });
});
