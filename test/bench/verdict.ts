// From `finish` to the verdict with a 30 s suite and one new test file, then judging again, then labelling 20 hunks.
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../support/folders';
import { assertVerified, Project, until } from '../support/project';
import {
  addTest,
  DISCOUNT_TEST,
  done,
  fix,
  manifest,
  SOURCE,
  SOURCE_PATH,
  SUM_TEST,
  testFile,
  UNCOVERED,
  write,
} from '../support/sample-project';
import { type Figure, ratio, timedFix, timeOf } from './measure';

const SLOW_TEST =
  "test('takes its time', () => new Promise((resolve) => setTimeout(resolve, 30_000)));";
const HUNKS = 20;

const forMocha = (text) =>
  text.replace("const { test } = require('node:test');", 'const test = it;');
const RUNNERS = [
  { name: 'node:test', script: 'node --test', adapt: (text) => text, target: 1.5 },
  { name: 'mocha', script: 'mocha --timeout 60000', adapt: forMocha, target: 2.5 },
];

function slowProject({ script, adapt }, files = {}) {
  const tests = {
    'test/cart.test.js': adapt(testFile(SUM_TEST)),
    'test/slow.test.js': adapt(testFile(SLOW_TEST)),
  };
  const project = new Project({
    ...UNCOVERED,
    'package.json': manifest(script),
    ...tests,
    ...files,
  });
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(project.root, 'node_modules'), 'junction');
  return project;
}

const suiteTime = (project) =>
  timeOf(process.execPath, [process.env.npm_execpath, 'test'], project.root);

async function timeOfCommand(project, ...args) {
  const started = performance.now();
  const { result } = await project.cli(...args, '--json');
  assertVerified(result);
  return { result, time: performance.now() - started };
}

async function finishToVerdict(runner): Promise<Figure[]> {
  const project = slowProject(runner);
  const suite = await suiteTime(project);
  let waited = 0;
  const finishOnceTheBaselineIsIn = async () => {
    const started = performance.now();
    await until(() => readFileSync(project.journals()[0], 'utf8').includes('"purpose":"baseline"'));
    waited = performance.now() - started;
    return done;
  };
  const run = await timedFix(project, [
    [fix, write(addTest.args.path, runner.adapt(testFile(DISCOUNT_TEST)))],
    finishOnceTheBaselineIsIn,
  ]);
  assertVerified(run.result);
  return [
    ratio(
      `\`finish\` to verdict, ${runner.name}`,
      run.endedAt - run.askedAt[1] - waited,
      suite,
      runner.target,
    ),
    ratio(
      `Judging unchanged files again, ${runner.name}`,
      (await timeOfCommand(project, 'verify')).time,
      suite,
      undefined,
    ),
  ];
}

async function labelling(): Promise<Figure> {
  const others = (value) =>
    Array.from(
      { length: HUNKS - 1 },
      (_, index) => `exports.other${index} = ${value};\n${'//\n'.repeat(8)}`,
    ).join('');
  const project = slowProject(RUNNERS[0], { 'src/others.js': others(0) });
  const suite = await suiteTime(project);
  project.write({
    [SOURCE_PATH]: SOURCE.replace(fix.args.old_text, fix.args.new_text),
    'src/others.js': others(1),
    [addTest.args.path]: addTest.args.content,
  });
  await timeOfCommand(project, 'check');
  const { result, time } = await timeOfCommand(project, 'check', '--explain');
  assert.deepEqual(
    result.hunks.map(({ label }) => label),
    ['needed', ...Array(HUNKS - 1).fill('not-needed')],
  );
  return ratio(`Labelling ${HUNKS} hunks, node:test`, time, suite, undefined);
}

export async function verdictBenchmark(): Promise<Figure[]> {
  const figures = [];
  for (const runner of RUNNERS) figures.push(...(await finishToVerdict(runner)));
  return [...figures, await labelling()];
}
