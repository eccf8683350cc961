// Looks an answer up in what quizgen/grader/foresight.py worked out. Each judge takes a part's data, its answer and its
// element. It gives the grader's verdict, what to say, the mistakes that fit, and which boxes are wrong.
const JUDGES = (() => {
  const MOST_READINGS = 16;
  const UNEXPLAINED = "No known mistake gives this. Show a step, and compare it with your first line of working.";
  const RIGHT = { verdict: "right", words: "Right." };
  // The slack covers floating-point error at the very edge of a range, which counts as inside.
  const slack = (end) => 1e-13 * (1 + Math.abs(end));
  const within = (value, ranges) => ranges.some(([low, high]) => value >= low - slack(low) && value <= high + slack(high));
  const count = (flags) => flags.filter(Boolean).length;

  function fitting(cases, values, missed) {
    const isConstant = values.length > 1 && new Set(values).size === 1;
    const found = cases.filter(({ boxes, filled = 1, among_right, most_missed = Infinity, varied }) =>
      count(values.map((value) => value !== null)) >= filled && count(missed) <= most_missed && !(varied && isConstant) &&
      values.every((value, at) => value === null || (among_right && !missed[at]) || within(value, boxes[at])));
    const first = Math.min(...found.map(({ rank }) => rank));
    return found.filter(({ rank, why }) => rank === first && why);
  }

  // One reading: a number for each box, or null for a blank one.
  function judgeReading({ accepted, cases }, values) {
    const missed = values.map((value, at) => value !== null && !within(value, accepted[at]));
    const mistakes = count(missed) ? fitting(cases, values, missed) : [];
    const right = mistakes.some(({ voids }) => voids) ? 0 : count(values.map((value, at) => value !== null && !missed[at]));
    if (right === values.length) return { ...RIGHT, merit: Infinity };
    const pays = mistakes.some((mistake) => mistake.pays);
    const words = right ? `${right} of ${values.length} right.` : "Not right.";
    const merit = 4 * right + 2 * pays + Boolean(mistakes.length);
    return { verdict: right || pays ? "partial" : "wrong", words, mistakes, missed, merit, advice: count(missed) && !mistakes.length ? UNEXPLAINED : "" };
  }

  // The grader leaves it to a person when another meaning, which it never pays for, would be right.
  function doubt(part, texts, missed = []) {
    return DOUBTS.find(([pattern, replacement]) => texts.some((text, at) => missed[at] &&
      readNumber(text.replace(new RegExp(pattern, "g"), replacement), part.units).some((value) => within(value, part.accepted[at]))));
  }

  function numbers(part, answer) {
    const texts = [answer].flat();
    if (texts.every(isBlank)) return { verdict: "blank", words: "Type an answer first." };
    const boxes = texts.map((text) => (isBlank(text) ? [null] : readNumber(text, part.units)));
    if (boxes.some((values) => !values.length)) return { verdict: "unreadable", words: "That cannot be read as a number. Try 2.5, -3 or 17/6." };
    const readings = boxes.reduce((all, values) => all.flatMap((start) => values.map((value) => [...start, value])).slice(0, MOST_READINGS), [[]]);
    const best = readings.map((values) => judgeReading(part, values)).reduce((first, second) => (second.merit > first.merit ? second : first));
    const [, , cause] = doubt(part, texts, best.missed) ?? [];
    return cause ? { verdict: "unreadable", words: `That can be read in two ways, because ${cause}. Write it plainly.` } : best;
  }

  function options({ right, notes, marks, summaries }, answer, element) {
    if (!answer) return { verdict: "blank", words: "Choose an option first." };
    const chosen = answer.split(", ");
    const hits = count(chosen.map((option) => right.includes(option)));
    const [extra, absent] = [chosen.length - hits, right.length - hits];
    const several = Boolean(element.querySelector("[type=checkbox]"));
    const misjudged = notes.filter(({ option }) => (chosen.includes(option) ? !right.includes(option) : several && right.includes(option)));
    // A multi-select has too many answers to list. Each wrong choice cancels a right one.
    const [verdict, names] = marks[answer] ?? [extra + absent ? (hits > extra ? "partial" : "wrong") : "right", misjudged.flatMap((note) => note.names)];
    if (verdict === "right") return RIGHT;
    // The note on a true option that was left out would give it away.
    const told = misjudged.filter((note) => chosen.includes(note.option) && note.names.every((name) => names.includes(name)));
    const untold = names.filter((name) => !told.some((note) => note.names.includes(name)));
    return {
      verdict,
      words: verdict === "partial" ? "Partly right." : "Not right.",
      advice: several ? `Of your choices, ${hits} of ${chosen.length} ${hits === 1 ? "is" : "are"} right.${absent ? " There is more to choose." : ""}` : "",
      mistakes: [...told, ...untold.map((name) => ({ names: [name], why: summaries[name] ?? "" }))],
    };
  }

  // Nobody is here to mark words, so the student does.
  function rubric(_, answer, element) {
    if (isBlank(answer)) return { verdict: "blank", words: "Write your answer first." };
    const ticked = [...element.querySelectorAll(".rubric :checked")];
    const share = ticked.reduce((sum, box) => sum + Number(box.dataset.share), 0);
    if (!ticked.length) return { verdict: "pending", words: "Mark it yourself: tick each line below that is true of your answer." };
    if (share > 1 - 1e-9) return { verdict: "right", words: "Right, by your own marking." };
    return share > 1e-9 ? { verdict: "partial", words: "Partly right, by your own marking." } : { verdict: "wrong", words: "Not right, by your own marking." };
  }

  return { numbers, options, rubric };
})();
