import { readFile } from 'node:fs/promises';
import { brotliCompressSync, constants } from 'node:zlib';

/** iconv-lite's tables are a third of a bundle and seldom used. As one packed string each, they cost no time to parse at a start. */
export const packedTables = {
  name: 'packed-tables',
  setup(build) {
    build.onLoad({ filter: /iconv-lite.encodings.tables.*\.json$/ }, async ({ path }) => {
      const packed = brotliCompressSync(await readFile(path), {
        params: { [constants.BROTLI_PARAM_QUALITY]: 6 },
      }).toString('base64');
      return {
        loader: 'js',
        contents: `module.exports = JSON.parse(require('node:zlib').brotliDecompressSync(Buffer.from('${packed}', 'base64')));`,
      };
    });
  },
};
