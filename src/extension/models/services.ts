import { ANTHROPIC_BASE_URL, OPENAI_BASE_URL } from '../../core/session';

/** A service that the picker offers, and what it must ask about it. */
export interface OfferedService {
  label: string;
  description: string;
  /** `hosted` has one address for everybody. `azure` has one for each resource. */
  kind: 'local' | 'hosted' | 'azure' | 'custom';
  baseUrl: string;
}

function at(kind: OfferedService['kind'], label: string, baseUrl: string): OfferedService {
  return { label, description: new URL(baseUrl).host, kind, baseUrl };
}

export const LOCAL_SERVICES: OfferedService[] = [
  at('local', 'Ollama', 'http://localhost:11434/v1'),
  at('local', 'LM Studio', 'http://localhost:1234/v1'),
  at('local', 'llama.cpp', 'http://localhost:8080/v1'),
];

const HOSTED_SERVICES: OfferedService[] = [
  at('hosted', 'OpenAI', OPENAI_BASE_URL),
  at('hosted', 'Anthropic', ANTHROPIC_BASE_URL),
  at('hosted', 'Gemini', 'https://generativelanguage.googleapis.com/v1beta/openai'),
  at('hosted', 'OpenRouter', 'https://openrouter.ai/api/v1'),
];

const AZURE_ADDRESS = /^https:\/\/[^/]+\.azure\.(com|us|cn)(\/|$)/i;

/** The address in the settings is filled in where it belongs. */
export function servicesWithKey(present = ''): OfferedService[] {
  const isAzure = AZURE_ADDRESS.test(present);
  const isOffered = isAzure || HOSTED_SERVICES.some(({ baseUrl }) => baseUrl === present);
  return [
    ...HOSTED_SERVICES,
    {
      label: 'Azure OpenAI',
      description: 'A deployment in your own resource',
      kind: 'azure',
      baseUrl: isAzure ? present : '',
    },
    {
      label: 'Another endpoint',
      description: 'Any that is compatible with OpenAI',
      kind: 'custom',
      baseUrl: isOffered ? '' : present,
    },
  ];
}

/**
 * Azure's portal shows a resource's bare address, or a whole request in its older API. Either
 * becomes the address of its v1 API, which takes a key and a model as OpenAI does.
 */
export function azureBaseUrl(address: string): string {
  const { origin, pathname } = new URL(address);
  const gatewayPath = pathname.replace(/\/(openai|api\/projects|models)(\/.*)?$|\/+$/, '');
  return `${origin}${gatewayPath}/openai/v1`;
}
