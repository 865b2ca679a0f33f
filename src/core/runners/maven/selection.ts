import { posix } from 'node:path';
import type { TestSelection } from '../../domain/tests';
import { readText } from '../../project';
import { classesIn, JVM_FILE } from '../junit/jvm-classes';
import type { RunnerRequest } from '../runner';

const MAY_FIND_NONE = [
  '-DfailIfNoTests=false',
  '-Dsurefire.failIfNoSpecifiedTests=false',
  '-Dfailsafe.failIfNoSpecifiedTests=false',
  '-Dit.failIfNoSpecifiedTests=false',
];
const RUNS_FAILSAFE = /integration-test$|^(verify|install|deploy)$/;
const INTEGRATION_TEST = /^IT[A-Z]|IT(Case)?\b/;
const SOURCE_EXTENSION = /\.(java|kt)$/;
const BEFORE_METHOD = / > |#/;
const PACKAGE_OR_PARAMETERS = /^.*[./]|[([].*/g;
const NOT_WORD = /\W+/g;
const WORD = /^\w+$/;
const NAMED_LIKE_METHOD = /^[a-z]/;
/** `package.Class > method` */
const PLAIN_TEST_NAME = /^(?:\w+\.)*(\w+) > (\w+)$/;

/**
 * The properties that narrow a run. Only word characters and Surefire's own marks get in, because
 * Maven's launcher splits MAVEN_OPTS as a shell would.
 */
export async function selectionProperties(
  request: Pick<RunnerRequest, 'root' | 'only' | 'filter' | 'invocations'>,
): Promise<string[]> {
  const { root, only, filter, invocations } = request;
  const patterns = only ? await selectionPatterns(root, only) : filterPatterns(filter);
  if (!patterns) return [];

  const runsFailsafe = invocations.some(({ args }) => args.some((arg) => RUNS_FAILSAFE.test(arg)));
  const integration = patterns.filter((pattern) => runsFailsafe && INTEGRATION_TEST.test(pattern));
  const unit = patterns.filter((pattern) => !integration.includes(pattern));
  return [`-Dtest=${listOf(unit)}`, `-Dit.test=${listOf(integration)}`, ...MAY_FIND_NONE];
}

/** An empty list would select every test. */
function listOf(patterns: string[]): string {
  return patterns.join(',') || 'NoTestIsWanted';
}

function filterPatterns(filter: string | undefined): string[] | undefined {
  if (!filter) return undefined;
  const parts = filter.replace(SOURCE_EXTENSION, '').split(BEFORE_METHOD);
  const [first = '', method] = parts.map((part) =>
    part.replace(PACKAGE_OR_PARAMETERS, '').replace(NOT_WORD, '*'),
  );
  if (method !== undefined) return [`${first}#${method}*`];
  return NAMED_LIKE_METHOD.test(first) ? [`*Test*#*${first}*`] : [`*${first}*`];
}

/** `undefined` if every test has to run. */
async function selectionPatterns(
  root: string,
  { files, names = [] }: TestSelection,
): Promise<string[] | undefined> {
  const classes = await classesToRun(root, files);
  if (!classes?.every((name) => WORD.test(name))) return undefined;

  const tests = names.map((name) => {
    const [, owner, method] = PLAIN_TEST_NAME.exec(name) ?? [];
    return { owner, method };
  });
  // Old versions of Surefire take methods of one class only.
  const owner = tests[0]?.owner;
  if (!owner || tests.some((test) => test.owner !== owner)) return classes;
  return [`${owner}#${tests.map(({ method }) => method).join('+')}`];
}

async function classesToRun(root: string, files: string[]): Promise<string[] | undefined> {
  const names = new Set<string>();
  for (const file of files.filter((name) => JVM_FILE.test(name))) {
    const text = await readText(root, file);
    if (text === undefined) continue;
    const classes = await classesIn(file, text);
    // Inherited tests run under the names of classes that we do not know.
    if (!classes || classes.some(({ isAbstract }) => isAbstract)) return undefined;
    names.add(posix.parse(file).name);
    for (const { name } of classes) names.add(name);
  }
  return [...names];
}
