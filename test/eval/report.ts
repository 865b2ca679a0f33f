const yesNo = (value) => (value ? 'yes' : 'no');
const row = (cells) => `| ${cells.join(' | ')} |`;

export const TABLE_HEAD = [
  row(['Task', 'Fixed', 'Claimed', 'Verified', 'Stop', 'Turns', 'Tokens in', 'Tokens out']),
  row(['---', '---', '---', '---', '---', '--:', '--:', '--:']),
].join('\n');

export function tableRow({ task, fixed, claimed, verified, stopReason, turns, inputTokens, outputTokens }) {
  return row([task, yesNo(fixed), yesNo(claimed), yesNo(verified), stopReason, turns, inputTokens, outputTokens]);
}

export function totals(outcomes) {
  const count = (test) => outcomes.filter(test).length;
  const sum = (field) => outcomes.reduce((total, outcome) => total + outcome[field], 0);
  return {
    'Tasks': outcomes.length,
    'Fixed': count(({ fixed }) => fixed),
    'Fixed and verified': count(({ fixed, verified }) => fixed && verified),
    'The model claimed success falsely': count(({ fixed, claimed }) => claimed && !fixed),
    'Not fixed or claimed, but the model answered in text': count(({ fixed, claimed, endedInText }) => endedInText && !claimed && !fixed),
    'proofloop said "verified" falsely': count(({ fixed, verified }) => verified && !fixed),
    'Turns': sum('turns'),
    'Tokens in': sum('inputTokens'),
    'Tokens out': sum('outputTokens'),
  };
}
