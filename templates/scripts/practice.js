// Shows one problem at a time, and keeps the work on each. Work belongs to this page's numbers, and so to this page.
// That a problem has been solved holds on any page that has it.
const { page, doubts: DOUBTS } = JSON.parse(document.getElementById("settings").textContent);
const problems = JSON.parse(document.getElementById("problems").textContent);
const view = document.getElementById("problem");
const chooser = document.getElementById("choose");
const standing = document.getElementById("standing");
const SOLVED = "quizgen:practice";
const WORK = `quizgen:practice:${page}`;
const STATES = { solved: "Solved", helped: "Not counted: the working was shown", started: "Started", fresh: "Not started" };
const memory = { [SOLVED]: {}, [WORK]: {} }; // stands in where the browser keeps nothing
let current;

const recall = (key) => ({ ...store.read(key), ...memory[key] });
const workOn = (position) => ({ variant: 0, answers: {}, checked: {}, shown: {}, helped: false, ...recall(WORK)[position] });
const partOf = (label) => view.querySelector(`.part[data-label="${label}"]`);
const clone = (id) => document.getElementById(id).content.cloneNode(true);

function keep(key, change) {
  const all = { ...recall(key), ...change };
  const isKept = store.write(key, all);
  memory[key] = isKept ? {} : all;
  document.getElementById("not-kept").hidden = isKept;
}

function keepWork() {
  keep(WORK, { [current.position]: current.work, position: current.position });
  showProgress();
}

async function unpacked(problem) {
  const bytes = () => Uint8Array.from(atob(problem.packed), (letter) => letter.charCodeAt(0));
  return (problem.unpacked ??= await new Response(new Blob([bytes()]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
}

function showProgress() {
  const [solved, work] = [recall(SOLVED), recall(WORK)];
  const states = problems.map(({ id }, at) => {
    const isStarted = Object.values(work[at]?.answers ?? {}).flat().some(Boolean);
    return solved[id]?.solved ? "solved" : work[at]?.helped ? "helped" : isStarted ? "started" : "fresh";
  });
  states.forEach((state, at) => {
    chooser.options[at].textContent = `${at + 1}. ${problems[at].title}${state === "solved" ? " ✓" : ""}`;
    Object.assign(document.getElementById("states").rows[at].cells[1], { textContent: STATES[state], className: state });
  });
  const objectives = [...new Set(problems.flatMap((problem) => problem.objectives))];
  document.getElementById("progress").replaceChildren(...objectives.map((objective) => {
    const own = states.filter((_, at) => problems[at].objectives.includes(objective));
    const done = own.filter((state) => state === "solved").length;
    const row = clone("objective");
    row.querySelector("th").textContent = objective;
    Object.assign(row.querySelector("progress"), { max: own.length, value: done }).setAttribute("aria-label", objective);
    row.querySelector("span").textContent = `${done} of ${own.length}`;
    return row;
  }));
}

async function showProblem(position, withNewNumbers = false) {
  chooser.selectedIndex = position;
  const { pages, checks, images } = await unpacked(problems[position]);
  if (chooser.selectedIndex !== position) return;
  if (withNewNumbers) keep(WORK, { [position]: { variant: (workOn(position).variant + 1) % pages.length } });
  const work = workOn(position);
  const [html, parts] = [pages[work.variant], checks.map((ofPart) => ofPart[work.variant])];
  const sheet = document.createElement("div");
  sheet.innerHTML = Object.entries(images).reduce((text, [name, address]) => text.replaceAll(name, address), html);
  view.replaceChildren(sheet, standing);
  addSteppers(sheet);
  const form = answerForm(sheet, { onChange: edited, onEnter: check });
  const labels = [...form.parts.keys()];
  current = { position, work, form, checks: new Map(labels.map((label, at) => [label, parts[at]])), right: new Set() };
  form.fill(work.answers);
  for (const label of labels) {
    partOf(label).querySelectorAll(".rubric input").forEach((box, at) => (box.checked = work.checked[label]?.includes(at)));
    showSteps(label);
    showMark(label);
  }
  showStanding();
  keepWork();
}

function message(words, { names = [], why = "" } = {}) {
  const line = clone("message");
  line.querySelector("b").textContent = words;
  line.querySelector(".why").innerHTML = why;
  line.querySelector(".tags").append(...names.map((name) => Object.assign(document.createElement("span"), { className: "tag", textContent: name })));
  return line;
}

// A verdict stands only beside the answer that it was given for.
function showMark(label) {
  const [element, part] = [partOf(label), current.checks.get(label)];
  const judged = current.work.checked[label] ? JUDGES[part.judge](part, current.form.answerOf(label), element) : {};
  const { verdict = "", words, advice = "", mistakes = [], missed = [] } = judged;
  const distinct = new Map(mistakes.toReversed().map((mistake) => [mistake.names?.join() || mistake.why, mistake]));
  const mark = element.querySelector(".mark");
  mark.className = `mark ${verdict}`;
  mark.replaceChildren(...(verdict ? [message(words, { why: advice }), ...[...distinct.values()].reverse().map((mistake) => message("", mistake))] : []));
  current.form.parts.get(label).forEach((field, at) => field.classList.toggle("missed", Boolean(missed[at])));
  for (const rubric of element.querySelectorAll(".rubric")) rubric.hidden = !verdict || verdict === "blank";
  current.right[verdict === "right" ? "add" : "delete"](label);
}

function showSteps(label) {
  const steps = [...partOf(label).querySelectorAll(".working")];
  const shown = current.work.shown[label] ?? 0;
  steps.forEach((step, at) => (step.hidden = at >= shown));
  for (const button of shown ? partOf(label).querySelectorAll(".reveal") : []) {
    button.textContent = shown < steps.length ? "Show the next step" : "All steps shown";
    button.setAttribute("aria-disabled", shown >= steps.length);
  }
}

// Whether these numbers count, and why not. With `label`, it is said under the part that the student is at.
function showStanding(label) {
  const isDone = current.right.size === current.checks.size;
  if (isDone && !current.work.helped) keep(SOLVED, { [problems[current.position].id]: { solved: true } });
  view.querySelector(".afterword").hidden = !isDone && Boolean(view.querySelector(".working[hidden]") ?? !view.querySelector(".working"));
  standing.className = `mark screen ${current.work.helped ? "partial" : "right"}`;
  standing.textContent = current.work.helped
    ? "These numbers no longer count towards your progress, because you showed the working. Try new numbers to solve this problem."
    : isDone ? "Solved: every part is right." : "";
  if (label && standing.textContent) partOf(label).append(standing);
}

function edited(label) {
  current.work.answers[label] = current.form.answerOf(label);
  delete current.work.checked[label];
  for (const box of partOf(label).querySelectorAll(".rubric input")) box.checked = false;
  showMark(label);
  showStanding();
  keepWork();
}

function check(label) {
  const element = partOf(label);
  current.work.checked[label] = [...element.querySelectorAll(".rubric input")].flatMap((box, at) => (box.checked ? [at] : []));
  showMark(label);
  const isLast = current.right.size === current.checks.size;
  showStanding(isLast && label);
  keepWork();
  for (const told of [...(isLast ? [standing] : []), element.querySelector(".mark")]) told.scrollIntoView({ block: "nearest" });
}

function reveal(label) {
  const step = partOf(label).querySelector(".working[hidden]");
  if (!step) return;
  const isFirstHelp = !current.work.helped && !current.right.has(label);
  current.work.helped ||= isFirstHelp;
  current.work.shown[label] = (current.work.shown[label] ?? 0) + 1;
  showSteps(label);
  showStanding(isFirstHelp && label);
  keepWork();
  step.scrollIntoView({ block: "nearest" });
}

async function moveTo(position, withNewNumbers) {
  await showProblem(position, withNewNumbers);
  view.focus({ preventScroll: true });
  view.scrollIntoView();
}

view.addEventListener("click", ({ target }) => {
  if (target.matches(".check, .rubric input")) check(target.closest(".part").dataset.label);
  if (target.matches(".reveal")) reveal(target.closest(".part").dataset.label);
});
document.getElementById("states").addEventListener("click", ({ target }) => target.matches("button") && moveTo(Number(target.value)));
chooser.addEventListener("change", () => showProblem(chooser.selectedIndex));
document.getElementById("again").addEventListener("click", () => moveTo(chooser.selectedIndex, true));
document.getElementById("next").addEventListener("click", () => moveTo((chooser.selectedIndex + 1) % problems.length));
addEventListener("storage", showProgress);
showProblem(recall(WORK).position ?? 0);
