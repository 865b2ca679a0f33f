import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { literalPattern } from '../util/patterns';
import type { TestFailure } from '../domain/tests';

const MESSAGE_CHARACTERS = 2000;
const SIGNATURE_CHARACTERS = 500;

/** The folders whose names must not show in a report. */
export interface Roots {
  root: string;
  workspaceRoot: string;
}

export interface RawFailure {
  kind: TestFailure['kind'];
  /** What went wrong. The signature is made from this alone, so leave stacks and source excerpts to `detail`. */
  message: string;
  detail?: string;
  /** The file may be absolute, a file URL or relative to the root. */
  location?: { file: string; line: number };
}

export function makeFailure(
  { kind, message, detail, location }: RawFailure,
  roots: Roots,
): TestFailure {
  const what = withoutRoots(message.slice(0, 4 * MESSAGE_CHARACTERS), roots).trim();
  const whole = detail
    ? `${what}\n${withoutRoots(detail.slice(0, 4 * MESSAGE_CHARACTERS), roots).trimEnd()}`
    : what;
  return {
    kind,
    message: whole.length > MESSAGE_CHARACTERS ? `${whole.slice(0, MESSAGE_CHARACTERS)}…` : whole,
    signature: signatureOf(what),
    ...(location && {
      location: { file: relativePath(roots.root, location.file), line: location.line },
    }),
  };
}

/** With forward slashes. A path outside the root starts with `../`. */
export function relativePath(root: string, file: string): string {
  return relative(root, resolve(root, pathOf(file)))
    .split(sep)
    .join('/');
}

/** Without colour codes, and with paths relative to the root. For test names too, which can hold paths. */
export function withoutRoots(text: string, { root, workspaceRoot }: Roots): string {
  const folders = [root, workspaceRoot].sort((a, b) => b.length - a.length);
  const spellings = folders.flatMap((folder) => [
    pathToFileURL(folder).href,
    `file://${folder}`,
    folder,
    folder.replaceAll('\\', '/'),
  ]);
  return spellings.reduce(withoutFolder, stripVTControlCharacters(text));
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

/** What differs between two runs of one failure. Other numbers stay: "expected 2, got 3" is not "expected 2, got 4". */
const VOLATILE: [RegExp, string][] = [
  [/^[ \t]+at .*$/gm, ''],
  [/<tmp>[\\/][^\s'"\\/]*/g, '<tmp>'],
  [/(\.[a-z]{1,5})(:\d+){1,2}/gi, '$1'],
  [/\bline \d+/g, 'line'],
  [/\b0x[0-9a-f]{6,}/gi, '<address>'],
  [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.\d]*Z?/g, '<time>'],
  [/\b1\d{9}(\d{3})?\b/g, '<time>'],
  [/\b\d{1,12}(\.\d{1,12})? ?(ms|µs|ns|s|seconds)\b/g, '<duration>'],
  [/\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '<id>'],
  [/(localhost|127\.0\.0\.1|::1\]?):\d+/g, '$1'],
  [/\b(pid|process)[ :=]{1,2}\d+/gi, '$1'],
  [/\b0\.(?!\d{0,20}(0{6}|9{6}))\d{14,20}\b/g, '<random>'],
  [/\s+/g, ' '],
];

function signatureOf(message: string): string {
  const steady = VOLATILE.reduce(
    (text, [pattern, stand]) => text.replace(pattern, stand),
    message.replaceAll(tmpdir(), '<tmp>'),
  );
  const whole = steady.trim();
  if (whole.length <= SIGNATURE_CHARACTERS) return whole;
  return `${whole.slice(0, SIGNATURE_CHARACTERS)} ${createHash('sha256').update(whole).digest('hex').slice(0, 16)}`;
}
