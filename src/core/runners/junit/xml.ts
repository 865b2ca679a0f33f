import * as z from 'zod';

export interface JunitProblem {
  type: string;
  message: string;
  /** The element's text: usually a stack. */
  text: string;
}

export interface JunitCase {
  name: string;
  className: string;
  /** The names of the suites around it, outermost first. */
  suites: string[];
  file?: string;
  line?: number;
  status: 'passed' | 'failed' | 'skipped' | 'todo';
  problem?: JunitProblem;
}

interface XmlNode {
  tag: string;
  attributes: Record<string, string>;
  children: XmlNode[];
  text: string;
}

const rawNodesSchema = z.array(z.record(z.string(), z.unknown()));
const attributesSchema = z.record(z.string(), z.string()).catch({});
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

/** Throws, with the reason, for anything but a whole JUnit report. */
export async function parseJunit(bytes: Buffer): Promise<JunitCase[]> {
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  const text = decoded(bytes);
  const validity = XMLValidator.validate(text);
  if (validity !== true) throw new Error(validity.err.msg.slice(0, 200));
  // Entities are decoded here, so that a report can define none of its own.
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    processEntities: false,
    cdataPropName: '#cdata',
  });
  const roots = nodesOf(parser.parse(text)).filter(
    ({ tag }) => tag === 'testsuites' || tag === 'testsuite',
  );
  if (roots.length === 0) throw new Error('it has no testsuite element');
  return roots.flatMap((root) => casesIn(root, [], undefined));
}

function decoded(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  const isLatin = /^<\?xml[^>]*encoding=["'](iso-8859-1|windows-1252)/i.test(
    bytes.toString('latin1', 0, 100),
  );
  const encoding =
    mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : isLatin ? 'latin1' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replaceAll('\r\n', '\n').trimStart();
}

function unescaped(text: string): string {
  return text.replace(
    /&(?:#x([\da-f]{1,6})|#(\d{1,7})|(lt|gt|amp|quot|apos));/gi,
    (entity, hex?: string, decimal?: string, name?: string) => {
      const code = hex ? parseInt(hex, 16) : Number(decimal);
      return name
        ? (ENTITIES[name] ?? entity)
        : code <= 0x10ffff
          ? String.fromCodePoint(code)
          : entity;
    },
  );
}

function nodesOf(raw: unknown): XmlNode[] {
  return rawNodesSchema.parse(raw).map(({ ':@': attributes, ...content }) => {
    const [tag = '', inner] = Object.entries(content)[0] ?? [];
    const children = Array.isArray(inner) ? nodesOf(inner) : [];
    const texts = children
      .filter((child) => child.tag.startsWith('#'))
      .map((child) =>
        child.tag === '#text' && tag !== '#cdata' ? unescaped(child.text) : child.text,
      );
    const values = Object.entries(attributesSchema.parse(attributes)).map(
      ([name, value]) => [name, unescaped(value)] as const,
    );
    return {
      tag,
      attributes: Object.fromEntries(values),
      children,
      text: typeof inner === 'string' ? inner : texts.join(''),
    };
  });
}

function casesIn(suite: XmlNode, outer: string[], outerFile: string | undefined): JunitCase[] {
  const { name, file = outerFile, failures, errors } = suite.attributes;
  const suites = suite.tag === 'testsuite' && name ? [...outer, name] : outer;
  const cases = suite.children.flatMap((child): JunitCase[] => {
    if (child.tag === 'testsuite' || child.tag === 'testsuites')
      return casesIn(child, suites, file);
    if (child.tag === 'testcase') return [caseOf(child, suites, file)];
    return isProblem(child)
      ? [{ name: '', className: '', suites, file, status: 'failed', problem: problemOf(child) }]
      : [];
  });
  if (
    !(Number(failures) > 0 || Number(errors) > 0) ||
    cases.some(({ status }) => status === 'failed' || status === 'todo')
  )
    return cases;
  const problem = {
    type: '',
    message: `${name ?? 'A suite'} counts failures that none of its tests has.`,
    text: '',
  };
  return [...cases, { name: '', className: '', suites, file, status: 'failed', problem }];
}

const isProblem = ({ tag }: XmlNode): boolean => tag === 'failure' || tag === 'error';
const problemOf = ({ attributes: { type = '', message = '' }, text }: XmlNode): JunitProblem => ({
  type,
  message,
  text,
});

function caseOf(
  { attributes, children }: XmlNode,
  suites: string[],
  suiteFile: string | undefined,
): JunitCase {
  const { name = '', classname = '', file = suiteFile, line, status = '' } = attributes;
  const problem = children.find(isProblem);
  const skip = children.find(({ tag }) => tag === 'skipped');
  const base = {
    name,
    className: classname,
    suites,
    file,
    ...(Number(line) > 0 && { line: Number(line) }),
  };
  if (/todo|xfail/.test(skip?.attributes.type ?? '')) return { ...base, status: 'todo' };
  if (problem) return { ...base, status: 'failed', problem: problemOf(problem) };
  if (/^(fail(ed|ure)?|error)$/i.test(status))
    return {
      ...base,
      status: 'failed',
      problem: { type: '', message: 'Failed with no message.', text: '' },
    };
  return {
    ...base,
    status: skip || /^(notrun|skipped|disabled)$/i.test(status) ? 'skipped' : 'passed',
  };
}
