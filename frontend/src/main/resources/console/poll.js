import { SqlError } from './api.js';
import { el, fill, problem } from './dom.js';

const INTERVAL_MILLIS = 2000;
/** Asking again would only fill the server's log. */
const DENIED = [1044, 1142, 1227];

/**
 * Refreshes a page now, and then regularly while it is in sight. Returns the place where a failure shows until the next success.
 *
 * @param {() => Promise<void>} refresh @param {AbortSignal} signal @param {number} [millis]
 */
export function poll(refresh, signal, millis = INTERVAL_MILLIS) {
  const failure = el('div');
  (async () => {
    let denied = false;
    do {
      await refresh().then(() => fill(failure), (cause) => {
        denied = cause instanceof SqlError && DENIED.includes(cause.code);
        fill(failure, problem(cause));
      });
      do {
        await new Promise((wake) => setTimeout(wake, millis));
      } while (document.hidden && !signal.aborted);
    } while (!signal.aborted && !denied);
  })();
  return failure;
}
