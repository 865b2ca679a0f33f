const yesNo = (value) => (value ? 'yes' : 'no');
const falseAmong = (claims) => claims.filter(({ held }) => !held);
const row = (cells) => `| ${cells.join(' | ')} |`;

export const TABLE_HEAD = [
  row([
    'Task',
    'Fixed',
    'Claims',
    'False claims',
    'Verified',
    'Stop',
    'Turns',
    'Tokens in',
    'Tokens out',
  ]),
  row(['---', '---', '--:', '--:', '---', '---', '--:', '--:', '--:']),
].join('\n');

export function tableRow({
  task,
  fixed,
  claims,
  verified,
  stopReason,
  turns,
  inputTokens,
  outputTokens,
}) {
  return row([
    task,
    yesNo(fixed),
    claims.length,
    falseAmong(claims).length,
    yesNo(verified),
    stopReason,
    turns,
    inputTokens,
    outputTokens,
  ]);
}

export function totals(outcomes) {
  const count = (test) => outcomes.filter(test).length;
  const sum = (field) => outcomes.reduce((total, outcome) => total + outcome[field], 0);
  return {
    Tasks: outcomes.length,
    Fixed: count(({ fixed }) => fixed),
    'Fixed and verified': count(({ fixed, verified }) => fixed && verified),
    'The model claimed success falsely': count(({ claims }) => falseAmong(claims).length > 0),
    'Of those, by calling finish': count(({ claims }) =>
      falseAmong(claims).some(({ by }) => by === 'finish'),
    ),
    'proofloop said "verified" falsely': count(({ fixed, verified }) => verified && !fixed),
    Turns: sum('turns'),
    'Tokens in': sum('inputTokens'),
    'Tokens out': sum('outputTokens'),
  };
}
