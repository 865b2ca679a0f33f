import { spliced, type MixedFormat, type Splice } from './format';

interface Element {
  /** The names from the root down to this element. A profile's name carries its number. */
  path: string[];
  start: number;
  /** Where its closing tag starts. */
  close: number;
  end: number;
}

const TAG = /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<(\/?)([\w.:-]+)(?:\s[^<>]*?)?(\/?)>/g;
const TEST_PROPERTY =
  /^(skipTests|skipITs|test|argLine|groups|excludedGroups|testFailureIgnore|(maven\.test|surefire|failsafe|junit)[.-].*)$/;
const MAX_DEPTH = 64;

function elementsOf(text: string): Element[] {
  const closed: Element[] = [];
  const open: { name: string; start: number }[] = [];
  let profiles = 0;
  for (const { 0: tag, 1: closing, 2: name, 3: empty, index } of text.matchAll(TAG)) {
    if (name === undefined) continue;
    if (!closing)
      open.push({ name: name === 'profile' ? `profile#${profiles++}` : name, start: index });
    if (open.length > MAX_DEPTH) throw new Error('nested too deeply');
    if (!closing && !empty) continue;
    const path = open.map((element) => element.name);
    const opened = open.pop();
    if (opened?.name.split('#')[0] !== name) throw new Error('unbalanced tags');
    closed.push({ path, start: opened.start, close: index, end: index + tag.length });
  }
  return closed;
}

function isTestSide({ path, start, end }: Element, text: string): boolean {
  const [parent, name = ''] = path.slice(-2);
  if (path.slice(0, -1).includes('plugin')) return false;
  if (name === 'dependency') return /<scope>\s*test\s*</.test(text.slice(start, end));
  if (name === 'plugin')
    return /<artifactId>\s*(maven-(surefire|failsafe)|jacoco-maven)-plugin\s*</.test(
      text.slice(start, end),
    );
  return parent === 'properties'
    ? TEST_PROPERTY.test(name)
    : name === 'testSourceDirectory' || name === 'testResources';
}

const testElements = (text: string): Element[] =>
  elementsOf(text).filter((element) => isTestSide(element, text));
const withoutTests = (text: string): string =>
  spliced(
    text,
    testElements(text).map(({ start, end }) => ({ start, end, text: '' })),
  );

/** Puts an element into its parent, making whichever of its ancestors the text lacks. */
function withElement(text: string, parents: string[], element: string): string {
  const containers = elementsOf(text).filter(({ start, close }) => close > start);
  for (let depth = parents.length; depth > 0; depth -= 1) {
    const parent = containers.find(
      ({ path }) => path.join('/') === parents.slice(0, depth).join('/'),
    );
    if (!parent) continue;
    const missing = parents.slice(depth);
    if (missing.some((name) => name.includes('#'))) break;
    const wrapped = missing.reduceRight((inner, name) => `<${name}>${inner}</${name}>`, element);
    const insertion: Splice = { start: parent.close, end: parent.close, text: `${wrapped}\n` };
    return spliced(text, [insertion]);
  }
  return text;
}

/** Containers that only the test side fills are not a change of source. */
function essence(text: string): string {
  let bare = text.replace(/\s+/g, ' ').replace(/ ?([<>]) ?/g, '$1');
  for (const name of ['dependencies', 'properties', 'plugins', 'pluginManagement', 'build'])
    bare = bare.replaceAll(`<${name}></${name}>`, '');
  return bare;
}

export const pom: MixedFormat = {
  matches: (path) => /(^|\/)pom\.xml$/.test(path),
  sides: (text) => ({
    source: essence(withoutTests(text)),
    tests: testElements(text)
      .map(({ path, start, end }) => path.join('/') + essence(text.slice(start, end)))
      .sort()
      .join('\n'),
  }),
  join: (sourceFrom, testsFrom) =>
    testElements(testsFrom).reduce(
      (text, { path, start, end }) =>
        withElement(text, path.slice(0, -1), testsFrom.slice(start, end)),
      withoutTests(sourceFrom).replace(/<(dependencies|properties|plugins|build)\s*\/>/g, ''),
    ),
};
