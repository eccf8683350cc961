// The boxes of a sheet: what they hold, how each will be read, and which are unfinished. It keeps and sends nothing,
// so the worksheet, the practice page and a served sheet each add their own saving.
//
// `onChange(label)` follows each edit. `onEnter(label)` replaces the move to the next part after a part's last box.
function answerForm(root, { onChange = () => {}, onEnter } = {}) {
  const NARROWEST = 5;
  const parts = new Map([...root.querySelectorAll(".ask")].map(({ id }) => [id.slice("ask-".length), []]));
  for (const field of root.querySelectorAll("input, textarea")) parts.get(field.name)?.push(field);

  const isTicked = (field) => field.type === "radio" || field.type === "checkbox";
  const isFlagged = (field) => field.getAttribute("aria-invalid") === "true";
  const labelsWhere = (test) => [...parts.keys()].filter(test);

  function answerOf(label) {
    const fields = parts.get(label);
    if (fields.some(isTicked)) return fields.filter((field) => field.checked).map((field) => field.value).join(", ");
    return fields.length === 1 ? fields[0].value.trim() : fields.map((field) => field.value.trim());
  }

  function noteBeside(field) {
    if (!field.nextElementSibling?.matches(".reading")) {
      const id = `reading-${field.name}-${parts.get(field.name).indexOf(field)}`;
      field.after(Object.assign(document.createElement("small"), { className: "reading", id }));
      field.setAttribute("aria-describedby", id);
    }
    return field.nextElementSibling;
  }

  // The note depends only on what is typed, so it cannot hint at the key.
  function showReading(field) {
    const { reads, ...settings } = field.closest("[data-reads]")?.dataset ?? {};
    if (!reads) return;
    const { words = "", unreadable = false } = isBlank(field.value) ? {} : READINGS[reads](field.value, settings);
    noteBeside(field).textContent = words;
    if (unreadable) field.setAttribute("aria-invalid", true);
    else field.removeAttribute("aria-invalid");
    grow(field);
  }

  // All that is typed stays in view, on paper too.
  function grow(field) {
    if (field.matches("input")) field.size = Math.max(NARROWEST, field.value.length + 1);
    else if (field.scrollHeight > field.clientHeight) field.style.height = `${field.scrollHeight + 4}px`;
  }

  function refresh(label) {
    parts.get(label).forEach(showReading);
    const clear = root.querySelector(`.clear[value="${label}"]`);
    if (clear) clear.hidden = !answerOf(label);
  }

  function fill(answers) {
    for (const [label, fields] of parts) {
      const values = [answers[label] ?? ""].flat().map(String);
      fields.forEach((field, at) => {
        if (isTicked(field)) field.checked = values.join(", ").split(", ").includes(field.value);
        else if (field.value.trim() !== (values[at] ?? "")) field.value = values[at] ?? "";
      });
      refresh(label);
    }
  }

  const unreadable = () => labelsWhere((label) => parts.get(label).some(isFlagged));
  const unfinished = () => labelsWhere((label) => [answerOf(label)].flat().some(isBlank));

  function progress() {
    const open = new Set([...unfinished(), ...unreadable()]);
    return `${parts.size - open.size} of ${parts.size} parts answered.`;
  }

  // What to say at hand-in, as elements in which each part's label leads to its box.
  function warnings() {
    const lists = [["These cannot be read, and earn nothing as they stand: {parts}.", unreadable()], ["Still unfinished: {parts}.", unfinished()]];
    return lists.filter(([, labels]) => labels.length).map(([sentence, labels]) => {
      const [before, after] = sentence.split("{parts}");
      const line = Object.assign(document.createElement("p"), { className: "caution" });
      line.append(before, ...labels.flatMap((label) => [", ", linkTo(label)]).slice(1), after);
      return line;
    });
  }

  function linkTo(label) {
    const link = Object.assign(document.createElement("a"), { href: `#ask-${label}`, textContent: label });
    link.addEventListener("click", (event) => {
      const fields = parts.get(label);
      event.preventDefault();
      document.getElementById(`ask-${label}`).scrollIntoView();
      (fields.find(isFlagged) ?? fields.find((field) => isBlank(field.value)) ?? fields[0]).focus();
    });
    return link;
  }

  root.addEventListener("input", ({ target }) => {
    if (!parts.has(target.name)) return;
    // "None" goes with no other choice.
    for (const field of target.checked ? parts.get(target.name) : []) {
      if (field !== target && ("alone" in field.dataset || "alone" in target.dataset)) field.checked = false;
    }
    refresh(target.name);
    onChange(target.name);
  });

  root.addEventListener("click", ({ target }) => {
    if (!target.matches(".clear")) return;
    const fields = parts.get(target.value);
    for (const field of fields) field.checked = false;
    fields[0].focus();
    fields[0].dispatchEvent(new Event("input", { bubbles: true }));
  });

  root.addEventListener("keydown", (event) => {
    const { key, target, isComposing } = event;
    if (key !== "Enter" || isComposing || !target.matches("input") || !parts.has(target.name)) return;
    event.preventDefault();
    const order = [...parts.values()].flat();
    const empty = parts.get(target.name).find((field) => field !== target && isBlank(field.value));
    if (!onEnter) order[order.indexOf(target) + 1]?.focus();
    else if (empty) empty.focus();
    else onEnter(target.name);
  });

  parts.forEach((_, label) => refresh(label));
  const answers = () => Object.fromEntries([...parts.keys()].map((label) => [label, answerOf(label)]));
  return { parts, answerOf, answers, fill, unfinished, unreadable, progress, warnings };
}
