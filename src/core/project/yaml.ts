/** `undefined` for text that is not YAML. Of several documents, the last counts. */
export async function parseYaml(text: string): Promise<unknown> {
  const { parseAllDocuments } = await import('yaml');
  try {
    const last = parseAllDocuments(text, { uniqueKeys: false }).at(-1);
    return last?.errors.length === 0 ? last.toJS() : undefined;
  } catch {
    return undefined;
  }
}
