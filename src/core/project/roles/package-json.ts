import * as z from 'zod';
import type { MixedFormat } from './format';

type Fields = Record<string, unknown>;

const TEST_FIELDS = new Set([
  'jest',
  'mocha',
  'ava',
  'tap',
  'vitest',
  'jasmine',
  'nyc',
  'c8',
  'jest-junit',
  'config',
  'wireit',
  'devDependencies',
]);
/** Any other script may be a stage of `test`, whatever it is called. */
const PRODUCT_SCRIPT =
  /^(pre|post)?(build|compile|bundle|generate|prepare|install|start)(?!.*test)/;
const fieldsSchema = z.record(z.string(), z.unknown());

function sideOf(text: string, side: 'source' | 'tests'): Fields {
  const { scripts, ...others } = fieldsSchema.parse(JSON.parse(text.trim() || '{}'));
  const wantsTests = side === 'tests';
  const fields = pick(others, (name) => TEST_FIELDS.has(name) === wantsTests);
  const ownScripts = pick(
    scriptsOf({ scripts }),
    (name) => PRODUCT_SCRIPT.test(name) !== wantsTests,
  );
  return withScripts(fields, ownScripts);
}

function pick(fields: Fields, isWanted: (name: string) => boolean): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => isWanted(name)));
}

function scriptsOf({ scripts }: Fields): Fields {
  return fieldsSchema.parse(scripts ?? {});
}

function withScripts(fields: Fields, scripts: Fields): Fields {
  return Object.keys(scripts).length > 0 ? { ...fields, scripts } : fields;
}

export const packageJson: MixedFormat = {
  matches: (path) => /(^|\/)package\.json$/.test(path),
  standsAlone: true,
  sides: (text) => ({
    source: JSON.stringify(sideOf(text, 'source')),
    tests: JSON.stringify(sideOf(text, 'tests')),
  }),
  join(sourceFrom, testsFrom) {
    const source = sideOf(sourceFrom, 'source');
    const tests = sideOf(testsFrom, 'tests');
    const joined = withScripts(
      { ...source, ...tests },
      { ...scriptsOf(source), ...scriptsOf(tests) },
    );
    const indent = /^[ \t]+/m.exec(sourceFrom)?.[0] ?? '  ';
    return `${JSON.stringify(joined, null, indent)}\n`;
  },
};
