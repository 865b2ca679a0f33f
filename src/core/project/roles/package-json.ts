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

function part(text: string): { source: Fields; tests: Fields } {
  const { scripts, ...fields } = fieldsSchema.parse(JSON.parse(text.trim() || '{}'));
  const side = (forTests: boolean): Fields => {
    const own = Object.entries(fieldsSchema.parse(scripts ?? {})).filter(
      ([name]) => PRODUCT_SCRIPT.test(name) !== forTests,
    );
    const rest = Object.entries(fields).filter(([name]) => TEST_FIELDS.has(name) === forTests);
    return Object.fromEntries(
      own.length > 0 ? [...rest, ['scripts', Object.fromEntries(own)]] : rest,
    );
  };
  return { source: side(false), tests: side(true) };
}

export const packageJson: MixedFormat = {
  matches: (path) => /(^|\/)package\.json$/.test(path),
  standsAlone: true,
  sides(text) {
    const { source, tests } = part(text);
    return { source: JSON.stringify(source), tests: JSON.stringify(tests) };
  },
  join(sourceFrom, testsFrom) {
    const { source } = part(sourceFrom);
    const { tests } = part(testsFrom);
    const scripts = {
      ...fieldsSchema.parse(source.scripts ?? {}),
      ...fieldsSchema.parse(tests.scripts ?? {}),
    };
    const indent = /^[ \t]+/m.exec(sourceFrom)?.[0] ?? '  ';
    return `${JSON.stringify({ ...source, ...tests, ...(Object.keys(scripts).length > 0 && { scripts }) }, null, indent)}\n`;
  },
};
