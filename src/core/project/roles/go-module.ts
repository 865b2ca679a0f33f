import { endingInNewline, type MixedFormat } from './format';

// go.mod does not say which requirements only the tests need. A spare one does no harm, so a blend has those of both versions.

interface Requirement {
  module: string;
  version: string;
}

function parseModule(text: string): { requirements: Requirement[]; rest: string[] } {
  const requirements: Requirement[] = [];
  const rest: string[] = [];
  let inBlock = false;
  for (const line of text
    .split('\n')
    .map((raw) => (raw.split('//', 1)[0] ?? '').trim())
    .filter((code) => code !== '')) {
    const [, module, version] =
      (inBlock ? /^(\S+)\s+(\S+)$/ : /^require\s+([^\s(]+)\s+(\S+)$/).exec(line) ?? [];
    if (module && version) requirements.push({ module, version });
    else if (/^require\s*\($/.test(line)) inBlock = true;
    else if (inBlock && line === ')') inBlock = false;
    else rest.push(line);
  }
  return { requirements, rest };
}

export const goModule: MixedFormat = {
  matches: (path) => /(^|\/)go\.mod$/.test(path),
  accumulates: true,
  sides(text) {
    const { requirements, rest } = parseModule(text);
    return {
      source: [
        ...rest,
        ...requirements.map(({ module, version }) => `${module} ${version}`).sort(),
      ].join('\n'),
      tests: '',
    };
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
