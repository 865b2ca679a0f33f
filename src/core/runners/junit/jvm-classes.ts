import { type JavaClass, javaClasses } from '../../syntax/java-declarations';

export const JVM_FILE = /\.(java|kt|scala|groovy)$/;

// Kotlin, Scala and Groovy have no grammar here. A line that is not indented is at the top level.
const CLASS_LINE = /^((?:(?:public|final|abstract|open|internal)\s+)*)(class|interface)\s+(\w+)/gm;

/** The classes at the top level of a file. `undefined` if it does not parse. */
export async function classesIn(path: string, text: string): Promise<JavaClass[] | undefined> {
  if (path.endsWith('.java')) return javaClasses(text);
  return [...text.matchAll(CLASS_LINE)].map(([, modifiers = '', keyword, name = '']) => ({
    name,
    isAbstract: keyword === 'interface' || modifiers.includes('abstract'),
  }));
}
