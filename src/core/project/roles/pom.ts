import { CannotPart, type MixedFormat, spliced, withoutRanges } from './format';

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
const TEST_SCOPE = /<scope>\s*test\s*</;
const TEST_PLUGIN = /<artifactId>\s*(maven-(surefire|failsafe)|jacoco-maven)-plugin\s*</;
const EMPTY_CONTAINER = /<(dependencies|properties|plugins|build)\s*\/>/g;
/** Inner ones first, since emptying them can empty the outer ones. */
const CONTAINERS = ['dependencies', 'properties', 'plugins', 'pluginManagement', 'build'];
const MAX_DEPTH = 64;

function elementsOf(text: string): Element[] {
  const closed: Element[] = [];
  const open: { name: string; label: string; start: number }[] = [];
  let profiles = 0;
  for (const match of text.matchAll(TAG)) {
    const [tag, closing, name, selfClosing] = match;
    if (name === undefined) continue;
    if (!closing) {
      if (name === 'profile') profiles += 1;
      const label = name === 'profile' ? `profile#${profiles}` : name;
      open.push({ name, label, start: match.index });
    }
    if (open.length > MAX_DEPTH) throw new CannotPart('The elements are nested too deeply.');
    if (!closing && !selfClosing) continue;
    const path = open.map(({ label }) => label);
    const opened = open.pop();
    if (opened?.name !== name) throw new CannotPart('The tags do not balance.');
    closed.push({ path, start: opened.start, close: match.index, end: match.index + tag.length });
  }
  return closed;
}

function isTestSide({ path, start, end }: Element, text: string): boolean {
  const [parent, name = ''] = path.slice(-2);
  if (path.slice(0, -1).includes('plugin')) return false;
  if (name === 'dependency') return TEST_SCOPE.test(text.slice(start, end));
  if (name === 'plugin') return TEST_PLUGIN.test(text.slice(start, end));
  if (parent === 'properties') return TEST_PROPERTY.test(name);
  return name === 'testSourceDirectory' || name === 'testResources';
}

function testElements(text: string): Element[] {
  return elementsOf(text).filter((element) => isTestSide(element, text));
}

function withoutTests(text: string): string {
  return withoutRanges(text, testElements(text));
}

/** Puts an element into its parent, making whichever of its ancestors the text lacks. */
function withElement(text: string, parents: string[], element: string): string {
  const containers = elementsOf(text).filter(({ start, close }) => close > start);
  for (let depth = parents.length; depth > 0; depth -= 1) {
    const wanted = parents.slice(0, depth).join('/');
    const parent = containers.find(({ path }) => path.join('/') === wanted);
    if (!parent) continue;
    const missing = parents.slice(depth);
    const lacksProfile = missing.some((name) => name.includes('#'));
    if (lacksProfile) break;
    const wrapped = missing.reduceRight((inner, name) => `<${name}>${inner}</${name}>`, element);
    return spliced(text, [{ start: parent.close, end: parent.close, text: `${wrapped}\n` }]);
  }
  return text;
}

/** Without spacing, and without the containers that only the test side fills. */
function meaningOf(text: string): string {
  let bare = text.replace(/\s+/g, ' ').replace(/ ?([<>]) ?/g, '$1');
  for (const name of CONTAINERS) bare = bare.replaceAll(`<${name}></${name}>`, '');
  return bare;
}

export const pom: MixedFormat = {
  matches: (path) => /(^|\/)pom\.xml$/.test(path),
  sides(text) {
    const tests = testElements(text).map(
      ({ path, start, end }) => path.join('/') + meaningOf(text.slice(start, end)),
    );
    return { source: meaningOf(withoutTests(text)), tests: tests.sort().join('\n') };
  },
  join(sourceFrom, testsFrom) {
    let text = withoutTests(sourceFrom).replace(EMPTY_CONTAINER, '');
    for (const { path, start, end } of testElements(testsFrom)) {
      text = withElement(text, path.slice(0, -1), testsFrom.slice(start, end));
    }
    return text;
  },
};
