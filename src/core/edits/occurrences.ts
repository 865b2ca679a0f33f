/** V8's own search is linear only up to this length of pattern. */
const NATIVE_PATTERN = 250;

/** The first `most` offsets of `wanted` in `text`, overlapping ones included, in linear time. */
export function occurrences(text: string, wanted: string, most = Infinity): number[] {
  if (wanted.length > text.length) return [];
  if (wanted.length > NATIVE_PATTERN) return knuthMorrisPratt(text, wanted, most);
  const starts: number[] = [];
  let at = text.indexOf(wanted);
  while (at >= 0 && starts.length < most) {
    starts.push(at);
    at = text.indexOf(wanted, at + 1);
  }
  return starts;
}

/** Of rising starts of matches of this length, those that do not overlap the last one kept. */
export function withoutOverlaps(starts: number[], length: number): number[] {
  const kept: number[] = [];
  let end = -Infinity;
  for (const start of starts) {
    if (start < end) continue;
    kept.push(start);
    end = start + length;
  }
  return kept;
}

function knuthMorrisPratt(text: string, wanted: string, most: number): number[] {
  const borders = new Int32Array(wanted.length + 1);
  const advance = (matched: number, code: number): number => {
    while (matched > 0 && wanted.charCodeAt(matched) !== code) matched = borders[matched] ?? 0;
    return wanted.charCodeAt(matched) === code ? matched + 1 : 0;
  };
  for (let index = 1; index < wanted.length; index++) {
    borders[index + 1] = advance(borders[index] ?? 0, wanted.charCodeAt(index));
  }
  const starts: number[] = [];
  let matched = 0;
  for (let index = 0; index < text.length && starts.length < most; index++) {
    matched = advance(matched, text.charCodeAt(index));
    if (matched === wanted.length) starts.push(index + 1 - matched);
  }
  return starts;
}
