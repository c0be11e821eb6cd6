/** Waits for the host's answer. A reload while the tunnel is down would end on the far end's error page. */

const ASKING_MS = 1500;
const PATIENCE_MS = 10_000;

async function ask() {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), PATIENCE_MS);
  const over = await fetch("wait/over", { signal: stop.signal })
    .then((answer) => answer.json())
    .catch(() => false);
  if (over === true) location.reload();
  else setTimeout(ask, ASKING_MS);
}

setTimeout(ask, ASKING_MS);
