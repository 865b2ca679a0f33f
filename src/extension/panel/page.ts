import { randomBytes } from 'node:crypto';

/** The page may run one script, load styles and a font from `origin`, and show images as data. */
export function pageHtml(origin: string, urlOf: (asset: string) => string): string {
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${origin}`,
    `font-src ${origin}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>proofloop</title>
<link rel="stylesheet" href="${urlOf('webview.css')}">
</head>
<body><script nonce="${nonce}" src="${urlOf('webview.js')}"></script></body>
</html>`;
}
