import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { TestFailure } from '../domain/tests';
import { literalPattern } from '../util/patterns';

const MESSAGE_CHARACTERS = 2000;
/** More is read than is shown, since taking the roots out shortens it. */
const RAW_CHARACTERS = 4 * MESSAGE_CHARACTERS;
const SIGNATURE_CHARACTERS = 500;
const LINE_CHARACTERS = 400;

/** The folders whose names must not show in a report. */
export interface Roots {
  root: string;
  workspaceRoot: string;
}

export interface RawFailure {
  kind: TestFailure['kind'];
  /** What went wrong. The signature is made from it, so stacks and excerpts go in `detail`. */
  message: string;
  detail?: string;
  /** The file may be absolute, a file URL or relative to the root. */
  location?: { file: string; line: number };
}

export function makeFailure(raw: RawFailure, roots: Roots): TestFailure {
  const { kind, detail, location } = raw;
  const clean = (text: string): string => withoutRoots(text.slice(0, RAW_CHARACTERS), roots);
  const summary = clean(raw.message).trim();
  const whole = detail ? `${summary}\n${clean(detail).trimEnd()}` : summary;
  const isTooLong = whole.length > MESSAGE_CHARACTERS;
  const message = isTooLong ? `${whole.slice(0, MESSAGE_CHARACTERS)}…` : whole;

  const failure: TestFailure = { kind, message, signature: signatureOf(summary) };
  if (location) {
    failure.location = { file: relativePath(roots.root, location.file), line: location.line };
  }
  return failure;
}

/** With forward slashes. A path outside the root starts with `../`. */
export function relativePath(root: string, file: string): string {
  const absolute = resolve(root, pathOf(file));
  return relative(root, absolute).replaceAll(sep, '/');
}

/** Without colour codes, and with paths relative to the root. Test names can hold paths too. */
export function withoutRoots(text: string, { root, workspaceRoot }: Roots): string {
  const longestFirst = [root, workspaceRoot].sort((a, b) => b.length - a.length);
  const spellings = longestFirst.flatMap((folder) => [
    pathToFileURL(folder).href,
    `file://${folder}`,
    folder,
    folder.replaceAll('\\', '/'),
  ]);
  return spellings.reduce(withoutFolder, stripVTControlCharacters(text));
}

/** The lines of an output, cut so that no pattern can take long over one. */
export function shortLines(output: string): string[] {
  return output.split('\n').map((line) => line.slice(0, LINE_CHARACTERS).trimEnd());
}

/** Only where it is a whole path: a root of `/app` is no part of `/apple` or `/v1/app`. */
function withoutFolder(text: string, folder: string): string {
  if (!text.includes(folder)) return text;
  const path = new RegExp(String.raw`(?<!\w)${literalPattern(folder)}(?:([\\/])|(?![\w-]))`, 'g');
  return text.replace(path, (_all, separator?: string) => (separator ? '' : '.'));
}

function pathOf(file: string): string {
  try {
    return file.startsWith('file:') ? fileURLToPath(file) : file;
  } catch {
    return file;
  }
}

/**
 * What differs between two runs of one failure, and what stands for it. Other numbers stay:
 * "expected 2, got 3" is not "expected 2, got 4".
 */
const VOLATILE: Record<string, [RegExp, string]> = {
  stackFrame: [/^[ \t]+at .*$/gm, ''],
  temporaryFolder: [/<tmp>[\\/][^\s'"\\/]*/g, '<tmp>'],
  positionInFile: [/(\.[a-z]{1,5})(:\d+){1,2}/gi, '$1'],
  lineNumber: [/\bline \d+/g, 'line'],
  memoryAddress: [/\b0x[0-9a-f]{6,}/gi, '<address>'],
  isoTime: [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.\d]*Z?/g, '<time>'],
  unixTime: [/\b1\d{9}(\d{3})?\b/g, '<time>'],
  duration: [/\b\d{1,12}(\.\d{1,12})? ?(ms|µs|ns|s|seconds)\b/g, '<duration>'],
  uuid: [/\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '<id>'],
  localPort: [/(localhost|127\.0\.0\.1|::1\]?):\d+/g, '$1'],
  processId: [/\b(pid|process)[ :=]{1,2}\d+/gi, '$1'],
  // A run of zeros or nines is a rounding error, which is the same every time.
  randomFraction: [/\b0\.(?!\d{0,20}(0{6}|9{6}))\d{14,20}\b/g, '<random>'],
  spacing: [/\s+/g, ' '],
};

function signatureOf(message: string): string {
  let steady = message.replaceAll(tmpdir(), '<tmp>');
  for (const [pattern, replacement] of Object.values(VOLATILE)) {
    steady = steady.replace(pattern, replacement);
  }
  steady = steady.trim();
  if (steady.length <= SIGNATURE_CHARACTERS) return steady;
  const hash = createHash('sha256').update(steady).digest('hex');
  return `${steady.slice(0, SIGNATURE_CHARACTERS)} ${hash.slice(0, 16)}`;
}
