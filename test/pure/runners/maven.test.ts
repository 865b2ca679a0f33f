import assert from 'node:assert/strict';
import { fileFinder } from '../../../src/core/runners/junit/test-files';
import { earlyStop } from '../../../src/core/runners/maven/output';
import { selectionProperties } from '../../../src/core/runners/maven/selection';
import { tempFolder } from '../../support/folders';

describe("Maven's -Dtest", () => {
  const cases = {
    'names each class at the top level': [
      'A.java',
      '@Tag("x") class A { class Inner {} }\n  @Tag("y") class B {}\n/*\nclass C {}\n*/',
      '-Dtest=A,B',
    ],
    'is left out for an abstract class': ['A.java', '@Tag("x") abstract public class A {}'],
    'is left out for an interface': ['A.java', 'interface A {}'],
    'is left out for a file that does not parse': ['A.java', 'class A { void f( }'],
    'names the classes of a Kotlin file': ['A.kt', 'internal class B {}', '-Dtest=A,B'],
    'is left out for an abstract Kotlin class': ['A.kt', 'internal abstract class A {}'],
  };
  for (const [behaviour, [file, text, expected]] of Object.entries(cases)) {
    it(behaviour, async () => {
      const root = tempFolder({ [file]: text });

      const [first] = await selectionProperties({ root, only: { files: [file] }, invocations: [] });

      assert.equal(first, expected);
    });
  }

  it('takes a filter as text', async () => {
    const [first] = await selectionProperties({ filter: 'p.Calc > a $b;c', invocations: [] });

    assert.equal(first, '-Dtest=Calc#a*b*c*');
  });
});

describe('the file of a Java class that is not named like it', () => {
  const A = 'src/test/java/p/A.java';
  const B = 'src/test/java/p/B.java';
  async function fileOf(files) {
    const find = await fileFinder(tempFolder(files));
    return find({ name: 'works', className: 'p.Other$Inner', suites: [] }, 'report.xml');
  }

  it('is the one that declares it', async () => {
    assert.equal(await fileOf({ [A]: '/*\nclass Other {}\n*/', [B]: '@Tag class Other {}' }), B);
  });

  it('may be one that does not parse', async () => {
    assert.equal(await fileOf({ [A]: 'class A { Other o; }', [B]: 'class Other { ( }' }), B);
  });
});

describe("Maven's output", () => {
  const failed = (reason) => `[ERROR] Failed to execute goal on project a: ${reason}\n`;

  it('shows a gap after a compile error or a skipped module, and none after test failures', () => {
    assert.match(earlyStop(failed('Compilation failure')), /build failed/);
    assert.match(earlyStop('[INFO] b ........ SKIPPED\n'), /skipped modules/);
    assert.equal(earlyStop(failed('There are test failures.')), undefined);
  });
});
