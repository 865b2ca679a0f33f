import { bareLines } from './lines';

const LONGEST_PLACEHOLDER = 160;
const COMMENT = /^(?:\/\/+|#+|\{?\/\*+|<!--|--|;+|%+)/;
/** A body that holds only a comment, which is captured. */
const EMPTIED_BODY = /\{ ?(\/\*[^*]*\*\/) ?\}\)?[;,]?$/;
const ELLIPSIS = /\.\.\.|…/;
/** Such as "[... other methods ...]". Spread syntax has no space after its dots. */
const BARE_ELLIPSIS = /^[[(<]?(?:\.\.\.|…) [\w (]+\)?(?: ?(?:\.\.\.|…))?[\])>]?$/;
const CONTINUES_SENTENCE = /^(?:and|but|so|then|while) /;
const MOST_WORDS_BEFORE_ELLIPSIS = 5;
const CODE =
  'code|file|functions?|methods?|class(?:es)?|implementations?|contents?|imports|logic|tests|cases|lines|body|module|component';
const STANDS_FOR = `rest of|remainder of|(?:existing|remaining|previous|original|other|unchanged)(?: \\w+)? (?:${CODE})`;
const IS_LEFT_OUT =
  '(?:remains?|stays?) (?:the same|unchanged|as is)|unchanged|omitted|same as before|as before|for brevity';

/** With an ellipsis around it, one such phrase is enough. */
const PHRASE = new RegExp(`\\b(?:${STANDS_FOR}|${IS_LEFT_OUT})\\b`);
/** With none, the comment must say nothing else: "the rest of the file is sorted" is honest. */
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
  if (!COMMENT.test(line) && !BARE_ELLIPSIS.test(line)) return false;
  const words = line.toLowerCase().match(/\w+/g) ?? [];
  const phrase = words.join(' ');
  if (WHOLE_COMMENT.test(phrase)) return true;

  const beforeWords = /^\W*/.exec(line)?.[0] ?? '';
  const opensWithEllipsis = ELLIPSIS.test(beforeWords) && !CONTINUES_SENTENCE.test(phrase);
  const trailsOff = ELLIPSIS.test(line) && words.length <= MOST_WORDS_BEFORE_ELLIPSIS;
  return (opensWithEllipsis || trailsOff) && PHRASE.test(phrase);
}
