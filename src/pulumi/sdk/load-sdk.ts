import { createRequire } from 'node:module';
import type { JsonObject } from '../../api/json.ts';

export interface MockResource {
  type: string;
  name: string;
  inputs: JsonObject;
  /** The URN and id of an explicit provider. */
  provider?: string;
  custom?: boolean;
  /** From `get` or the `import` option. */
  id?: string;
}

export interface MockCall {
  token: string;
  inputs: JsonObject;
  provider?: string;
}

export interface MockResult {
  id: string | undefined;
  state: JsonObject;
}

/** What the SDK sends for a resource. Mocks are given only a part of it. */
export interface ResourceRequest {
  getParent(): string;
  getAdditionalsecretoutputsList(): string[];
  /** Absent for `get`. */
  getIgnorechangesList?(): string[];
}

/** As much of `@pulumi/pulumi` as we use. It is an optional peer, so its own types are not at hand. */
export interface Sdk {
  secret: (value: unknown) => unknown;
  runtime: {
    setMocks(
      mocks: { newResource(args: MockResource): Promise<MockResult>; call(args: MockCall): Promise<JsonObject> },
      project: string,
      stack: string,
    ): Promise<void>;
    setAllConfig(config: Record<string, string>): void;
    runInPulumiStack(program: () => Promise<unknown>): Promise<JsonObject | undefined>;
    getMonitor(): Record<'registerResource' | 'readResource', (request: ResourceRequest, reply: unknown) => void>;
    waitForRPCs(): Promise<void>;
    isRpcSecret(value: unknown): boolean;
    unwrapRpcSecret(value: unknown): unknown;
  };
  /** Gives the callback a runtime of its own, so that programs can run side by side. */
  withLocalStorage: <T>(callback: () => T) => T;
}

/** The project's own copy comes first, as Slipway may be linked into it from elsewhere. */
export function loadSdk(): Sdk {
  const load = createRequire(import.meta.url);
  const find = (name: string): object =>
    load(load.resolve(name, { paths: [process.cwd(), import.meta.dirname] })) as object;
  try {
    const { secret, runtime } = find('@pulumi/pulumi') as Sdk;
    const { withLocalStorage } = find('@pulumi/pulumi/runtime/state') as Sdk;
    return { secret, runtime, withLocalStorage };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    throw new Error('slipway/pulumi needs @pulumi/pulumi installed in this project', { cause: error });
  }
}
