// go.mod does not say which requirements only the tests need. A spare one does no harm, so a blend
// has those of both versions.
import { endingInNewline, type MixedFormat } from './format';

interface Requirement {
  module: string;
  version: string;
}

const BLOCK_START = /^require\s*\($/;
const REQUIREMENT_IN_BLOCK = /^(\S+)\s+(\S+)$/;
const REQUIREMENT_ALONE = /^require\s+([^\s(]+)\s+(\S+)$/;

function parseModule(text: string): { requirements: Requirement[]; rest: string[] } {
  const requirements: Requirement[] = [];
  const rest: string[] = [];
  let inBlock = false;
  for (const line of text.split('\n')) {
    const code = line.replace(/\/\/.*/, '').trim();
    const requirement = inBlock ? REQUIREMENT_IN_BLOCK : REQUIREMENT_ALONE;
    const [, module, version] = requirement.exec(code) ?? [];
    if (module && version) requirements.push({ module, version });
    else if (BLOCK_START.test(code)) inBlock = true;
    else if (inBlock && code === ')') inBlock = false;
    else if (code !== '') rest.push(code);
  }
  return { requirements, rest };
}

export const goModule: MixedFormat = {
  matches: (path) => /(^|\/)go\.mod$/.test(path),
  accumulates: true,
  sides(text) {
    const { requirements, rest } = parseModule(text);
    const required = requirements.map(({ module, version }) => `${module} ${version}`);
    return { source: [...rest, ...required.sort()].join('\n'), tests: '' };
  },
  join(sourceFrom, testsFrom) {
    const known = new Set(parseModule(sourceFrom).requirements.map(({ module }) => module));
    const added = parseModule(testsFrom).requirements.filter(({ module }) => !known.has(module));
    return withLines(
      sourceFrom,
      added.map(({ module, version }) => `require ${module} ${version}`),
    );
  },
};

const sumsOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line !== '');

export const goSums: MixedFormat = {
  matches: (path) => /(^|\/)go\.sum$/.test(path),
  accumulates: true,
  standsAlone: true,
  sides: (text) => ({ source: sumsOf(text).sort().join('\n'), tests: '' }),
  join(sourceFrom, testsFrom) {
    const known = new Set(sumsOf(sourceFrom));
    return withLines(
      sourceFrom,
      sumsOf(testsFrom).filter((line) => !known.has(line)),
    );
  },
};

function withLines(text: string, lines: string[]): string {
  return lines.length === 0 ? text : `${endingInNewline(text)}${lines.join('\n')}\n`;
}
