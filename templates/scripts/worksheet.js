{% include "scripts/answering.js" %}
// Keeps a sheet's answers in this browser, and hands them over as a file or as text.
const sheet = document.getElementById("sheet");
const stamp = JSON.parse(sheet.dataset.stamp);
const answersKey = `quizgen:${stamp.set}:${stamp.sheet}`;
const takenKey = `${answersKey}:taken`;
const notice = document.getElementById("status");
const textBox = document.getElementById("text");
const form = answerForm(sheet, { onChange: save });
const NOT_KEPT = "This browser will not keep what you type. Download your answers before you close or reload this page.";
const STALE = {
  download: "You have changed your answers since you downloaded them. Download them again, and hand in the new file.",
  copy: "You have changed your answers since you copied them. Copy them again, and hand in the new text.",
};
let isKept = store.write(answersKey, store.read(answersKey));
let taken = store.read(takenKey); // how the answers last left this page, and what they were then

// It stays at the top of the screen, wherever the student is typing.
const banner = Object.assign(document.createElement("p"), { className: "banner screen" });
banner.setAttribute("role", "alert");
sheet.parentElement.prepend(banner);

const isTaken = () => taken.answers === JSON.stringify(form.answers());

function showState() {
  const words = [isKept ? "" : NOT_KEPT, taken.how && !isTaken() ? STALE[taken.how] : ""].join(" ").trim();
  if (banner.textContent !== words) banner.textContent = words;
  for (const promise of document.querySelectorAll(".if-kept")) promise.hidden = !isKept;
  document.getElementById("progress").textContent = form.progress();
  if (isTaken()) return;
  notice.textContent = STALE[taken.how] ?? "";
  textBox.hidden = true;
}

function save(label) {
  // Only this part is written, so that another tab's work stays. After a failure, the others are missing too.
  const changed = isKept ? { [label]: form.answerOf(label) } : form.answers();
  isKept = store.write(answersKey, { ...store.read(answersKey), ...changed });
  showState();
}

function restore() {
  taken = store.read(takenKey);
  form.fill(store.read(answersKey));
  showState();
}

function answerFile() {
  return JSON.stringify({ quizgen: stamp.quizgen, ...stamp, saved: new Date().toISOString(), answers: form.answers() });
}

// Part of the sheet's token tells apart ids that a file name would make alike.
function fileName() {
  const student = [...stamp.student.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "-")].slice(0, 40).join("");
  return `answers-${student}${stamp.issue > 1 ? `-issue${stamp.issue}` : ""}-${stamp.set}${stamp.sheet.slice(0, 4)}.json`;
}

function report(how, done) {
  taken = { how, answers: JSON.stringify(form.answers()) };
  store.write(takenKey, taken);
  showState();
  notice.replaceChildren(...form.warnings(), Object.assign(document.createElement("p"), { textContent: done }));
  notice.parentElement.scrollIntoView({ block: "end" });
}

document.getElementById("download").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([answerFile() + "\n"], { type: "application/json" }));
  link.download = fileName();
  link.click();
  report("download", `Downloaded ${link.download}. Hand in that file.`);
});

document.getElementById("copy").addEventListener("click", async () => {
  textBox.value = answerFile();
  textBox.hidden = false;
  try {
    await navigator.clipboard.writeText(textBox.value);
    report("copy", "Copied. Paste it into the form, unchanged.");
  } catch {
    textBox.select();
    report("copy", "Copy the selected text, and paste it into the form, unchanged.");
  }
});

sheet.addEventListener("submit", (event) => event.preventDefault());
addEventListener("storage", ({ key }) => isKept && [answersKey, takenKey].includes(key) && restore());
addEventListener("beforeunload", (event) => {
  const hasWork = Object.values(form.answers()).flat().some(Boolean);
  if (!isKept && hasWork && !isTaken()) event.preventDefault();
});
restore();
