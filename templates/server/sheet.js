// A served sheet: it says truthfully whether it is saved, counts down, and saves before it hands in.
const sheet = document.getElementById("sheet");
const state = JSON.parse(sheet.dataset.state);
const [bar, savedNote, clock, notice, button] = ["saving", "saved", "clock", "status", "hand-in"].map((id) => document.getElementById(id));
const link = sheet.getAttribute("action");
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const CLOSED = {
  "time up": "Time has run out. What was saved by then has been handed in.",
  closed: "The deadline has passed. What was saved by then has been handed in.",
  "other sheet": "This sheet has been handed in or replaced.",
  "no attempts": "You have no attempts left.",
  "marks out": "The marks are out, so this sheet is closed.",
};
const STYLES = { saved: "", saving: "unsaved", failed: "failed", closed: "failed" };
const CLOCK_SHOWS = 3 * 3600, LAST_MOMENTS = 10; // seconds
let endsAt, pastDue, warnedAt, isLeaving, overtaken = false;

const form = answerForm(sheet, { onChange: changed });
const server = savedSheet({ ...state, url: `${link}/save`, sheet: sheet.elements._sheet.value }, { state: showState, answers: showAnswers, newer: showNewer });
const secondsLeft = () => (endsAt === undefined ? Infinity : (endsAt - Date.now()) / 1000);

function valuesOf(label) {
  const values = new FormData(sheet).getAll(label).map((value) => value.replaceAll("\r\n", "\n").trim());
  return values.some(Boolean) ? values : [];
}

function changed(label) {
  server.change(label, valuesOf(label), secondsLeft() < LAST_MOMENTS);
  warnedAt = undefined;
  button.textContent = "Hand in";
  notice.replaceChildren();
  document.getElementById("progress").textContent = form.progress();
}

function showState(now, why) {
  const words = {
    saved: "Saved",
    saving: "Saving…",
    failed: `Not saved. ${why} Keep this page open, and it will go on trying.`,
    closed: `${CLOSED[why] ?? "This sheet is not open."} ${server.isSaved() ? "" : "Your latest changes are not saved. "}`,
  }[now];
  bar.className = `saving ${STYLES[now]}`;
  for (const field of [...form.parts.values()].flat()) field.readOnly = now === "closed";
  if (savedNote.dataset.words === words) return;
  savedNote.dataset.words = words;
  savedNote.replaceChildren(words, now === "closed" ? element("a", { href: link }, "Continue") : "");
}

function showAnswers(answers, { base, seconds, isLate }) {
  const before = JSON.stringify(form.answers());
  form.fill(answers);
  overtaken ||= before !== JSON.stringify(form.answers());
  pastDue = isLate ? "Past due" : "";
  sheet.elements._base.value = base;
  endsAt = seconds === null ? undefined : Date.now() + 1000 * seconds;
  document.getElementById("progress").textContent = form.progress();
}

function showNewer(label, typed) {
  const mine = element("button", { type: "button" }, "Use what I typed here");
  const words = `Part ${label} was changed in another tab or device, and that answer is shown. Here you had typed: ${typed.join("; ") || "nothing"}`;
  const note = element("div", { className: "caution newer", role: "alert" }, element("p", { className: "typed" }, words), mine);
  mine.addEventListener("click", () => {
    form.fill({ ...server.shown(), [label]: typed });
    changed(label);
    form.parts.get(label)[0].focus();
    note.remove();
  });
  document.getElementById(`ask-${label}`).after(note);
}

function tick() {
  const left = Math.ceil(secondsLeft());
  const [hours, minutes, seconds] = [left / 3600, (left / 60) % 60, left % 60].map((own) => String(Math.floor(own)).padStart(2, "0"));
  const remaining = left > CLOCK_SHOWS || left < 0 ? "" : `${left >= 3600 ? `${hours}:` : ""}${minutes}:${seconds} left`;
  clock.textContent = [pastDue, remaining].filter(Boolean).join(" · ");
  if (left < -1) {
    endsAt = undefined;
    server.send(); // the server's clock decides
  }
}

function say(words) {
  notice.replaceChildren(...form.warnings(), element("p", { className: "caution" }, words));
  button.scrollIntoView({ block: "nearest" });
}

sheet.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isLeaving || Date.now() - warnedAt < 500) return; // the second half of a double click
  if (!warnedAt && form.warnings().length) {
    warnedAt = Date.now();
    button.textContent = "Hand in anyway";
    return say("Not handed in yet.");
  }
  [isLeaving, overtaken] = [true, false];
  const isTaken = await server.send();
  if (isTaken && !overtaken) return sheet.submit();
  isLeaving = false;
  say(isTaken ? "Not handed in yet: newer answers came from another tab or device. Check them, and hand in again." : `Not handed in. ${savedNote.dataset.words === "Saved" ? "The server did not take it; try again." : savedNote.dataset.words}`);
});

addEventListener("online", server.send);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => isLeaving || (document.hidden && server.isSaved()) || server.send());
addEventListener("beforeunload", (event) => isLeaving || server.isSaved() || event.preventDefault());

// A page that came back with answers that were not taken holds them as changes.
const refused = document.getElementById("trouble") ? [...form.parts.keys()].map((label) => [label, valuesOf(label)]) : [];
const differing = refused.filter(([label, typed]) => JSON.stringify(typed) !== JSON.stringify(state.answers[label] ?? []));
showAnswers(server.shown(), state);
if (state.isStale) {
  document.getElementById("trouble").textContent = "Not handed in: newer answers came from another tab or device. Check them, and hand in again.";
  for (const [label, typed] of differing) showNewer(label, typed);
} else {
  for (const [label, typed] of differing) server.change(label, typed);
  form.fill(server.shown());
}
bar.hidden = false;
server.tell();
if (!server.isSaved()) server.send();
tick();
setInterval(tick, 500);
