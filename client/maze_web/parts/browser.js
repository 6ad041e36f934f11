// What a screen asks of the browser while it is open: to stay awake, and to leave Back to it.

/** Only a secure page may ask, and a browser may refuse. @param {AbortSignal} signal */
export function keepAwake(signal) {
  const ask = async () => {
    if (document.hidden) return;
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (signal.aborted) lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  };
  document.addEventListener("visibilitychange", ask, { signal }); // hiding the page ends a lock
  ask();
}

const EXTRA_ENTRY = "extra entry";
/** @type {AbortController | null} */
let passingOn = null;

/**
 * Have Back call a function, by way of one extra entry in the history.
 * @param {() => void} wentBack @param {AbortSignal} signal
 */
export function catchBack(wentBack, signal) {
  const { href } = location;
  passingOn?.abort();
  if (history.state !== EXTRA_ENTRY) history.pushState(EXTRA_ENTRY, "", href);
  onBack(() => {
    history.pushState(EXTRA_ENTRY, "", href);
    wentBack();
  }, signal);
  signal.addEventListener("abort", () => {
    // An entry cannot be removed, so the next Back goes past it.
    passingOn = new AbortController();
    onBack(() => history.back(), passingOn.signal);
  });
}

/** A link to a fragment also pops the state. @param {() => void} action @param {AbortSignal} signal */
function onBack(action, signal) {
  const popped = () => {
    if (history.state !== EXTRA_ENTRY && !location.hash) action();
  };
  addEventListener("popstate", popped, { signal });
}
