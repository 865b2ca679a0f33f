import { parseXml, type XmlNode } from './xml';

export interface JunitProblem {
  type: string;
  message: string;
  /** The element's text: usually a stack. */
  text: string;
}

export interface JunitCase {
  /** Empty for the failure of a whole suite. */
  name: string;
  className: string;
  /** The names of the suites around it, outermost first. */
  suites: string[];
  file?: string;
  line?: number;
  status: 'passed' | 'failed' | 'skipped' | 'todo';
  problem?: JunitProblem;
}

/** What a case inherits from the suites around it. */
type Scope = Pick<JunitCase, 'suites' | 'file'>;

const EXPECTED_FAILURE = /todo|xfail/;
const FAILED_STATUS = /^(fail(ed|ure)?|error)$/i;
const SKIPPED_STATUS = /^(notrun|skipped|disabled)$/i;

/** Throws, with the reason, for anything but a whole JUnit report. */
export async function parseJunit(bytes: Buffer): Promise<JunitCase[]> {
  const roots = (await parseXml(bytes)).filter(isSuite);
  if (roots.length === 0) throw new Error('it has no testsuite element');
  return roots.flatMap((root) => casesIn(root, { suites: [] }));
}

function casesIn(suite: XmlNode, outer: Scope): JunitCase[] {
  const { name, file = outer.file, failures, errors } = suite.attributes;
  const suites = suite.tag === 'testsuite' && name ? [...outer.suites, name] : outer.suites;
  const scope = { suites, file };
  const cases = suite.children.flatMap((child): JunitCase[] => {
    if (isSuite(child)) return casesIn(child, scope);
    if (child.tag === 'testcase') return [caseOf(child, scope)];
    if (isProblem(child)) return [suiteFailure(problemOf(child), scope)];
    return [];
  });

  const countsFailures = Number(failures) > 0 || Number(errors) > 0;
  const listsFailures = cases.some(({ status }) => status === 'failed' || status === 'todo');
  if (!countsFailures || listsFailures) return cases;
  const message = `${name ?? 'A suite'} counts failures that none of its tests has.`;
  return [...cases, suiteFailure({ type: '', message, text: '' }, scope)];
}

function suiteFailure(problem: JunitProblem, scope: Scope): JunitCase {
  return { ...scope, name: '', className: '', status: 'failed', problem };
}

function caseOf({ attributes, children }: XmlNode, { suites, file: suiteFile }: Scope): JunitCase {
  const { name = '', classname: className = '', file = suiteFile, status = '' } = attributes;
  const line = Number(attributes.line) > 0 ? Number(attributes.line) : undefined;
  const test = { name, className, suites, file, line };
  const problem = children.find(isProblem);
  const skip = children.find(({ tag }) => tag === 'skipped');

  if (EXPECTED_FAILURE.test(skip?.attributes.type ?? '')) return { ...test, status: 'todo' };
  if (problem) return { ...test, status: 'failed', problem: problemOf(problem) };
  if (FAILED_STATUS.test(status)) {
    return { ...test, status: 'failed', problem: { type: '', message: '', text: '' } };
  }
  if (skip || SKIPPED_STATUS.test(status)) return { ...test, status: 'skipped' };
  return { ...test, status: 'passed' };
}

function isSuite({ tag }: XmlNode): boolean {
  return tag === 'testsuite' || tag === 'testsuites';
}

function isProblem({ tag }: XmlNode): boolean {
  return tag === 'failure' || tag === 'error';
}

function problemOf({ attributes, text }: XmlNode): JunitProblem {
  return { type: attributes.type ?? '', message: attributes.message ?? '', text };
}
