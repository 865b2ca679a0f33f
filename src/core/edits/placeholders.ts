import { bareLines } from './lines';

const LONGEST_PLACEHOLDER = 160;
const COMMENT = /^(?:\/\/+|#+|\{?\/\*+|<!--|--|;+|%+)/;
const EMPTIED_BODY = /\{ ?(\/\*[^*]*\*\/) ?\}\)?[;,]?$/;
const ELLIPSIS = /\.\.\.|…/;
const CODE =
  'code|file|functions?|methods?|class(?:es)?|implementations?|contents?|imports|logic|tests|cases|lines|body|module|component';
const STANDS_FOR = `rest of|remainder of|(?:existing|remaining|previous|original|other|unchanged)(?: \\w+)? (?:${CODE})`;
const IS_LEFT_OUT =
  '(?:remains?|stays?) (?:the same|unchanged|as is)|unchanged|omitted|same as before|as before|for brevity';

/** With an ellipsis around it, one such phrase is enough. */
const PHRASE = new RegExp(`\\b(?:${STANDS_FOR}|${IS_LEFT_OUT})\\b`);
/** With none, the comment must say nothing else: "the rest of the file is sorted" is an honest one. */
const WHOLE_COMMENT = new RegExp(
  `^(?:keep |the |all |your )*(?:` +
    `(?:rest|remainder) of (?:the |your |this )?(?:\\w+ )?(?:${CODE})(?: (?:is |are )?(?:${IS_LEFT_OUT}|here|goes here)){0,2}` +
    `|(?:rest|everything else|(?:\\w+ ){0,2}(?:${CODE})) (?:remains?|stays?) (?:the same|unchanged)` +
    `|(?:rest|everything else|(?:${STANDS_FOR})) (?:is |are )?(?:${IS_LEFT_OUT}|here|goes here)` +
    `|(?:\\w+ ){0,3}omitted for brevity)$`,
);

/** A line of `after` that stands in for code left out, and that `before` did not hold. */
export function findPlaceholder(before: string, after: string): string | undefined {
  const suspects = placeholdersIn(after);
  if (suspects.length === 0) return undefined;
  const held = new Set(placeholdersIn(before));
  return suspects.find((line) => !held.has(line));
}

function placeholdersIn(text: string): string[] {
  return bareLines(text)
    .map((line) => line.trim())
    .filter(isPlaceholder);
}

function isPlaceholder(whole: string): boolean {
  if (whole.length > LONGEST_PLACEHOLDER) return false;
  const line = EMPTIED_BODY.exec(whole)?.[1] ?? whole;
  const isComment = COMMENT.test(line);
  // Outside a comment, spread syntax has no space after its dots.
  if (!isComment && !/^[[(<]?(?:\.\.\.|…) [\w (]+\)?(?: ?(?:\.\.\.|…))?[\])>]?$/.test(line))
    return false;
  const words = line.toLowerCase().match(/\w+/g)?.join(' ') ?? '';
  const opensWithEllipsis =
    ELLIPSIS.test(/^\W*/.exec(line)?.[0] ?? '') && !/^(?:and|but|so|then|while) /.test(words);
  const isTrailingOff = ELLIPSIS.test(line) && words.split(' ').length <= 5;
  return WHOLE_COMMENT.test(words) || ((opensWithEllipsis || isTrailingOff) && PHRASE.test(words));
}
