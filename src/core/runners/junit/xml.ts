import * as z from 'zod';

export interface XmlNode {
  tag: string;
  attributes: Record<string, string>;
  children: XmlNode[];
  text: string;
}

const rawNodesSchema = z.array(z.record(z.string(), z.unknown()));
const attributesSchema = z.record(z.string(), z.string()).catch({});

const DECLARES_LATIN1 = /^<\?xml[^>]*encoding=["'](iso-8859-1|windows-1252)/i;
const ENTITY = /&(?:#x([\da-f]{1,6})|#(\d{1,7})|(lt|gt|amp|quot|apos));/gi;
const NAMED_ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const LAST_CODE_POINT = 0x10ffff;

/** The nodes at the top of a document. Throws, with the reason, if it is not well formed. */
export async function parseXml(bytes: Buffer): Promise<XmlNode[]> {
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  const decoded = new TextDecoder(declaredEncoding(bytes)).decode(bytes);
  const text = decoded.replaceAll('\r\n', '\n').trimStart();
  const validity = XMLValidator.validate(text);
  if (validity !== true) throw new Error(validity.err.msg.slice(0, 200));
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    // Entities are decoded here, so that a report can define none of its own.
    processEntities: false,
    cdataPropName: '#cdata',
  });
  return nodesOf(parser.parse(text));
}

/** What the BOM or the XML declaration says. */
function declaredEncoding(bytes: Buffer): string {
  const bom = bytes.toString('hex', 0, 2);
  if (bom === 'fffe') return 'utf-16le';
  if (bom === 'feff') return 'utf-16be';
  return DECLARES_LATIN1.test(bytes.toString('latin1', 0, 100)) ? 'latin1' : 'utf-8';
}

/** The parser gives each node as `{ [tag]: children or text, ':@': attributes }`. */
function nodesOf(raw: unknown): XmlNode[] {
  return rawNodesSchema.parse(raw).map(({ ':@': rawAttributes, ...content }) => {
    const [tag = '', inner] = Object.entries(content)[0] ?? [];
    const attributes = attributesSchema.parse(rawAttributes);
    for (const [name, value] of Object.entries(attributes)) attributes[name] = unescaped(value);
    const children = Array.isArray(inner) ? nodesOf(inner) : [];
    const text = typeof inner === 'string' ? inner : textOf(children, tag);
    return { tag, attributes, children, text };
  });
}

function textOf(children: XmlNode[], parentTag: string): string {
  const pieces = children.map(({ tag, text }) => {
    if (tag === '#cdata' || parentTag === '#cdata') return text;
    return tag === '#text' ? unescaped(text) : '';
  });
  return pieces.join('');
}

function unescaped(text: string): string {
  return text.replace(ENTITY, (entity, hex?: string, decimal?: string, name?: string) => {
    if (name) return NAMED_ENTITIES[name] ?? entity;
    const code = hex ? parseInt(hex, 16) : Number(decimal);
    return code <= LAST_CODE_POINT ? String.fromCodePoint(code) : entity;
  });
}
