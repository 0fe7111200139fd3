import { AsyncLocalStorage } from 'node:async_hooks';

/** Runs the callback of an `apply`, and gives what it gave. */
type Watcher = (callback: () => unknown) => unknown;

interface OutputPrototype {
  apply: (this: unknown, callback: (value: unknown) => unknown, ...rest: unknown[]) => unknown;
}

const watchers = new AsyncLocalStorage<Watcher>();
const watched = new WeakSet<OutputPrototype>();

/**
 * Shows `watcher` every `apply` that `work` leads to. Pulumi's CLI learns of their end, and of their errors, only when
 * the process exits, which a test's never does. `sample` is any Output. Outside `work`, Outputs behave as ever.
 */
export function watchApplies<T>(sample: unknown, watcher: Watcher, work: () => T): T {
  const prototype = Object.getPrototypeOf(sample) as OutputPrototype;
  if (!watched.has(prototype)) {
    const { apply } = prototype;
    prototype.apply = function (callback, ...rest) {
      const watch = watchers.getStore();
      return apply.call(this, watch ? (value) => watch(() => callback(value)) : callback, ...rest);
    };
    watched.add(prototype);
  }
  return watchers.run(watcher, work);
}
