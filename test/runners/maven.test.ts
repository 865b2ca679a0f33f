import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findTestCommand } from '../../src/core/runners';
import { PROJECT_ROOT, tempFolder, writeFiles } from '../support/folders';
import { describeWith, outcomes, runIn, succeeds } from '../support/toolchains';

const IDENTITY = '<groupId>sample</groupId><artifactId>parent</artifactId><version>1</version>';
const PARENT = readFileSync(join(PROJECT_ROOT, 'test/fixtures/warm-up/pom.xml'), 'utf8').replace(
  '<properties>',
  '<packaging>pom</packaging><modules><module>a</module><module>b</module></modules><properties>',
);
const module = (name) =>
  `<project><modelVersion>4.0.0</modelVersion><parent>${IDENTITY}</parent><artifactId>${name}</artifactId></project>`;
const javaTest = (name, body) =>
  `package p;\nimport org.junit.jupiter.api.*;\nclass ${name} { ${body} }\n`;
const [IN_A, IN_B] = ['a/src/test/java/p/CalcTest.java', 'b/src/test/java/p/OtherTest.java'];
const project = () =>
  tempFolder({
    'pom.xml': PARENT,
    'a/pom.xml': module('a'),
    'b/pom.xml': module('b'),
    [IN_A]: javaTest(
      'CalcTest',
      '@Test void bad() { Assertions.assertEquals(1, 2); } @Disabled @Test void later() {} @Nested class Inner { @Test void deep() {} }',
    ),
    [IN_B]: javaTest('OtherTest', '@Test void good() {} @Test void fine() {}'),
    'b/target/surefire-reports/TEST-p.GoneTest.xml':
      '<testsuite><testcase classname="p.GoneTest" name="stale"/></testsuite>',
    Makefile: 'test:\n\tmvn -q test\n',
  });
const OF_A = [
  `${IN_A}: p.CalcTest > bad: failure`,
  `${IN_A}: p.CalcTest > later: skipped`,
  `${IN_A}: p.CalcTest$Inner > deep: passed`,
];
const OF_B = [`${IN_B}: p.OtherTest > fine: passed`, `${IN_B}: p.OtherTest > good: passed`];

describeWith(
  'Maven',
  () => succeeds('mvn', '--version'),
  () => {
    it('is found, tests every module after a failure, and passes over stale reports', async () => {
      const root = project();

      const report = await runIn(root, (await findTestCommand(root)).command);

      assert.deepEqual(
        [outcomes(report), report.gap, report.errors],
        [[...OF_A, ...OF_B], undefined, []],
      );
    });

    it('narrows to files and names behind make', async () => {
      const root = project();

      const byFile = await runIn(root, 'make test', { only: { files: [IN_A] } });
      const byName = await runIn(root, 'make test', {
        only: { files: [IN_B], names: ['p.OtherTest > good'] },
      });

      assert.deepEqual(
        [outcomes(byFile), byFile.gap, outcomes(byName)],
        [OF_A, undefined, [OF_B[1]]],
      );
    });

    it('has a gap when a test exits with status 0, and an error for one that does not compile', async () => {
      const root = project();
      writeFiles(root, {
        [IN_A]: javaTest('CalcTest', '@Test void exits() { System.exit(0); }'),
        [IN_B]: javaTest('OtherTest', '@Test void added() { Calc.added(); }'),
      });

      const report = await runIn(root, 'mvn -B --fail-at-end test');

      assert.match(report.gap, /ended before/);
      assert.deepEqual(
        report.errors.map(({ file, failure }) => [file, failure.kind]),
        [[IN_B, 'missing-symbol']],
      );
    });

    it('calls a dependency that cannot be had a set-up fault', async () => {
      const lacking = project();
      writeFiles(lacking, { 'pom.xml': PARENT.replace('5.10.2', '0.0.0') });

      assert.equal((await runIn(lacking, 'mvn -B --offline test')).ending, 'setup-fault');
    });
  },
);
