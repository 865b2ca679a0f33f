import fc from 'fast-check';

const PIECES = [
  ...'pab  \t\n\\\'"$`(){}[]*?~#!=,.:;&|<>2é\r',
  ' p ',
  '; p ',
  ' && p ',
  '..',
  '\\\n',
  "''",
  '""',
];
/** Calls of a program `p`, followed by any mix of shell syntax. */
export const shellCommands = fc
  .string({ unit: fc.constantFrom(...PIECES), maxLength: 14, size: 'max' })
  .map((rest) => `p ${rest}`);
