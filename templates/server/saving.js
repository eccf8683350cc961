// Keeps a sheet's answers on the server. A change names the values that it replaces, so the server can refuse to let
// an old tab overwrite newer work. Changes that are not yet safe also wait in this browser.
//
// `on.state(state, why)` follows each turn, and `on.answers(answers)` and `on.newer(label, typed)` each reply.
function savedSheet({ url, sheet, key, answers }, on) {
  const PAUSE = 700, LONGEST_PAUSE = 3000, PATIENCE = 15000, KEEPALIVE_BYTES = 20000;
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const waiting = store.read(key); // by label: the value, and the bases that it may replace
  let saved = answers, timer, since, sending, failure = "", retries = 0, closed = "";

  function remember(label) {
    store.write(key, { ...store.read(key), [label]: waiting[label] });
  }

  const isSaved = () => !Object.keys(waiting).length;
  const shown = () => ({ ...saved, ...Object.fromEntries(Object.entries(waiting).map(([label, own]) => [label, own.value])) });

  function tell() {
    on.state(closed ? "closed" : isSaved() ? "saved" : failure ? "failed" : "saving", closed || failure);
  }

  function later(delay) {
    clearTimeout(timer);
    timer = setTimeout(send, delay);
  }

  function change(label, value, isUrgent) {
    waiting[label] = { value, bases: waiting[label]?.bases ?? [saved[label] ?? []] };
    remember(label);
    since ??= Date.now();
    if (!closed) later(isUrgent ? 0 : Math.min(PAUSE, since + LONGEST_PAUSE - Date.now()));
    tell();
  }

  async function post(changes) {
    const body = JSON.stringify({ sheet, changes });
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    const response = await fetch(url, { ...options, keepalive: body.length < KEEPALIVE_BYTES, signal: AbortSignal.timeout(PATIENCE) });
    return response.json();
  }

  function accept(reply, changes) {
    saved = reply.answers;
    for (const [label, sent] of Object.entries(changes)) {
      if (reply.newer.includes(label)) on.newer(label, waiting[label].value);
      if (reply.newer.includes(label) || same(waiting[label].value, sent.value)) delete waiting[label];
      else waiting[label].bases = [saved[label] ?? []];
      remember(label);
    }
    on.answers(shown(), reply);
  }

  async function exchange() {
    since = undefined;
    // If the reply is lost, the server may hold either value.
    for (const [label, own] of Object.entries(waiting)) {
      if (!own.bases.some((base) => same(base, own.value))) own.bases = [own.bases[0], ...own.bases.slice(1).slice(-50), own.value];
      remember(label);
    }
    const changes = structuredClone(waiting);
    const reply = await post(changes).catch(() => ({ error: "The server cannot be reached." }));
    failure = reply.error ?? (reply.answers || reply.closed ? "" : "The server gave no proper reply.");
    closed = reply.closed ?? "";
    if (reply.answers) accept(reply, changes);
    retries = failure ? retries + 1 : 0;
    if (!isSaved() && !closed) later(failure ? Math.min(10000, 500 * 2 ** retries) : PAUSE);
    tell();
    return Boolean(reply.answers);
  }

  // One at a time, in order. It gives whether the server took what there was.
  function send() {
    clearTimeout(timer);
    return (sending = (sending ?? Promise.resolve()).then(exchange, exchange));
  }

  return { change, send, isSaved, shown, tell };
}
