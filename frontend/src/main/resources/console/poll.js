import { el, fill, problem } from './dom.js';

const INTERVAL_MILLIS = 2000;

/**
 * Refreshes a page now, and then regularly while it is in sight. Returns the place where a failure shows until the next success.
 *
 * @param {() => Promise<void>} refresh @param {AbortSignal} signal @param {number} [millis]
 */
export function poll(refresh, signal, millis = INTERVAL_MILLIS) {
  const failure = el('div');
  (async () => {
    do {
      await refresh().then(() => fill(failure), (cause) => fill(failure, problem(cause)));
      do {
        await new Promise((wake) => setTimeout(wake, millis));
      } while (document.hidden && !signal.aborted);
    } while (!signal.aborted);
  })();
  return failure;
}
