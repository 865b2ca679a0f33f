import { encode } from 'iconv-lite';
import { UsageError } from '../domain/errors';

/** VS Code also has the name `utf8bom`. */
const UTF8_NAME = /^utf[-_ ]?8(?:[-_ ]?bom)?$/i;
const ASCII_SAMPLE = 'Az09 +&\\~\r\n';

/** Whether it is a known encoding that extends ASCII, other than UTF-8. */
export function isLegacyEncoding(name: string | undefined): boolean {
  if (name === undefined || UTF8_NAME.test(name)) return false;
  try {
    return encode(ASCII_SAMPLE, name).equals(Buffer.from(ASCII_SAMPLE));
  } catch {
    return false;
  }
}

/** Throws a usage error for a value of `--encoding` that cannot be used. */
export function checkEncoding(name: string): void {
  if (UTF8_NAME.test(name) || isLegacyEncoding(name)) return;
  throw new UsageError(
    `--encoding cannot use "${name}". Name an encoding such as windows1250, koi8r, shiftjis or gbk. ` +
      'UTF-16 needs no option, since it is known by its BOM.',
  );
}
