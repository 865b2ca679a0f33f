import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Position } from '../../syntax/javascript-statement';
import { isInside } from '../../util/paths';
import { relativePath } from '../failures';

export interface Frame extends Position {
  /** Relative to the root. */
  file: string;
}

const STACK_CHARACTERS = 16_000;
const LONGEST_FRAME = 1000;
/** `at file:1:2`, or `at name (file:1:2)`. */
const FRAME = /^\s*at (?:async )?(.*):(\d+):(\d+)(\)?)\s*$/;
const URL_QUERY = /\?.*/;
const NOT_A_FILE = /^(node:|internal\/|eval |<)/;

/** Those in the project's own files, innermost first. mocha writes paths relative to `cwd`. */
export function ownFrames(stack: string, root: string, cwd: string): Frame[] {
  const lines = stripVTControlCharacters(stack.slice(-STACK_CHARACTERS)).split('\n');
  const frames = lines.flatMap((line) => parseFrame(line, root, cwd) ?? []);
  return frames.filter(({ file }) => isInside(file) && !file.includes('node_modules/'));
}

function parseFrame(text: string, root: string, cwd: string): Frame | undefined {
  if (text.length > LONGEST_FRAME) return undefined;
  const [, place, line, column, closingBracket] = FRAME.exec(text) ?? [];
  if (!place) return undefined;
  const written = closingBracket ? place.slice(place.indexOf('(') + 1) : place;
  const path = written.replace(URL_QUERY, '');
  if (NOT_A_FILE.test(path)) return undefined;
  const absolute = path.startsWith('file:') ? path : resolve(cwd, path);
  return { file: relativePath(root, absolute), line: Number(line), column: Number(column) };
}
