const form = document.getElementById("sheet");
const stamp = JSON.parse(form.dataset.stamp);
const storageKey = `quizgen:${stamp.set}:${stamp.sheet}`;
const notice = document.getElementById("status");
const parts = new Map();
for (const label of form.querySelectorAll(".ask")) parts.set(label.id.slice("ask-".length), []);
for (const input of form.querySelectorAll("input")) parts.get(input.name).push(input);

function answerOf(inputs) {
  if (inputs[0].type !== "text") return inputs.filter((input) => input.checked).map((input) => input.value).join(", ");
  return inputs.length > 1 ? inputs.map((input) => input.value.trim()) : inputs[0].value.trim();
}

function unfinished() {
  return [...parts].filter(([, inputs]) => [answerOf(inputs)].flat().includes("")).map(([label]) => label);
}

function showProgress() {
  document.getElementById("progress").textContent = `${parts.size - unfinished().length} of ${parts.size} parts answered.`;
}

function restore() {
  const saved = store.read(storageKey);
  for (const [label, inputs] of parts) {
    const values = [saved[label] ?? ""].flat();
    inputs.forEach((input, at) => {
      if (input.type === "text") input.value = values[at] ?? "";
      else input.checked = values[0].split(", ").includes(input.value);
    });
  }
  showProgress();
}

function answerFile() {
  const answers = Object.fromEntries([...parts].map(([label, inputs]) => [label, answerOf(inputs)]));
  return JSON.stringify({ quizgen: stamp.quizgen, ...stamp, saved: new Date().toISOString(), answers });
}

function report(done) {
  const open = unfinished();
  notice.textContent = done + (open.length ? ` Still unfinished: ${open.join(", ")}.` : "");
}

form.addEventListener("input", ({ target }) => {
  const saved = { ...store.read(storageKey), [target.name]: answerOf(parts.get(target.name)) };
  if (!store.write(storageKey, saved)) notice.textContent = "This browser will not keep your answers. Download them before you close the page.";
  document.getElementById("text").hidden = true;
  showProgress();
});
form.addEventListener("submit", (event) => event.preventDefault());

// Enter moves to the next box of the same answer, which in a table is the one below.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.type !== "text") return;
  event.preventDefault();
  const order = [...parts.values()].flat();
  order[order.indexOf(event.target) + 1]?.focus();
});

document.getElementById("download").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([answerFile() + "\n"], { type: "application/json" }));
  link.download = `answers-${stamp.student.replace(/[^\w-]+/g, "-")}-${stamp.set}.json`;
  link.click();
  report(`Downloaded ${link.download}. Hand in that file.`);
});

document.getElementById("copy").addEventListener("click", async () => {
  const box = document.getElementById("text");
  box.value = answerFile();
  box.hidden = false;
  try {
    await navigator.clipboard.writeText(box.value);
    report("Copied. Paste it into the form, unchanged.");
  } catch {
    box.select();
    report("Copy the selected text, and paste it into the form, unchanged.");
  }
});

addEventListener("storage", (event) => event.key === storageKey && restore());
restore();
