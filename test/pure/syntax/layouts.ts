import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseSource, tokensOf } from '../../../src/core/syntax';
import { isSameCode } from '../../../src/core/syntax/same-code';

/** The text, and the same code with other spacing: as tight as can be, and wrapped at random. */
export async function layoutsOf(path, text) {
  const { root } = await parseSource(path, text);
  const tokens = tokensOf(root);
  const choices = fc.array(fc.nat(2), { minLength: tokens.length, maxLength: tokens.length });
  const tight = tokens.map(() => 0);
  const wrapped = tokens.map(() => 2);
  const layouts = [tight, wrapped, ...fc.sample(choices, { seed: 1, numRuns: 3 })].map((each) =>
    respaced(text, tokens, each),
  );
  for (const layout of layouts) assert.ok(await isSameCode(path, text, layout), layout);
  return [text, ...layouts];
}

/** Changes the gaps next to brackets, where spacing has no meaning. Line ends and comments stay. */
function respaced(text, tokens, choices) {
  let result = '';
  let done = 0;
  tokens.forEach((token, index) => {
    const gap = text.slice(done, token.start);
    const before = tokens[index - 1]?.text;
    const isFree = /^ *$/.test(gap);
    if (isFree && before === '(') result += ['', ' ', '\n'][choices[index]];
    else if (isFree && /^[({]$/.test(token.text) && /[\w)]$/.test(before ?? '')) {
      result += ['', ' ', '  '][choices[index]];
    } else result += gap;
    result += token.text;
    done = token.end;
  });
  return result + text.slice(done);
}
