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

  const best = (judged) => judged.reduce((first, second) => (second.merit > first.merit ? second : first));

  function withTheSay(cases) {
    const first = Math.min(...cases.map(({ rank }) => rank));
    return cases.filter(({ rank, why }) => rank === first && why);
  }

  function fitting(cases, values, missed) {
    const isConstant = values.length > 1 && new Set(values).size === 1;
    return withTheSay(cases.filter(({ gives, filled = 1, among_right, most_missed = Infinity, varied }) =>
      count(values.map((value) => value !== null)) >= filled && count(missed) <= most_missed && !(varied && isConstant) &&
      values.every((value, at) => value === null || (among_right && !missed[at]) || within(value, gives[at]))));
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
    readings.push(boxes.map((values) => values.at(-1)));
    const judged = best(readings.map((values) => judgeReading(part, values)));
    const [, , cause] = doubt(part, texts, judged.missed) ?? [];
    return cause ? { verdict: "unreadable", words: `That can be read in two ways, because ${cause}. Write it plainly.` } : judged;
  }

  const tally = (hits, given, absent) => `Of your choices, ${hits} of ${given} ${hits === 1 ? "is" : "are"} right.${absent ? " There is more to choose." : ""}`;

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
      advice: several ? tally(hits, chosen.length, absent) : "",
      mistakes: [...told, ...untold.map((name) => ({ names: [name], why: summaries[name] ?? "" }))],
    };
  }

  // `share` is what the answer earns by itself, and `advice` what to say where no mistake gives it.
  function notRight(mistakes, share, advice) {
    const isPartial = share > 0 || mistakes.some(({ pays }) => pays);
    const merit = 2 * Math.max(share, isPartial / 1000) + Boolean(mistakes.length) / 1e6;
    return { verdict: isPartial ? "partial" : "wrong", words: share > 0 ? "Partly right." : "Not right.", mistakes, merit, advice: mistakes.length ? "" : advice };
  }

  function members({ right, cases, numbers: ofNumbers }, answer) {
    if (isBlank(answer)) return { verdict: "blank", words: "Type an answer first, or none." };
    const isSame = (typed, member) => (ofNumbers ? within(typed, [member]) : typed === readNumber.normalise(member));
    const differences = (typed, all) => [
      count(typed.map((own) => !all.some((member) => isSame(own, member)))),
      count(all.map((member) => !typed.some((own) => isSame(own, member)))),
    ];
    const judged = readSet(answer, ofNumbers).map((typed) => {
      const [extra, absent] = differences(typed, right);
      if (!extra && !absent) return { ...RIGHT, merit: Infinity };
      const mistakes = withTheSay(cases.filter(({ gives }) => !differences(typed, gives).some(Boolean)));
      return notRight(mistakes, Math.max(0, right.length - absent - extra) / (right.length || 1), tally(typed.length - extra, typed.length, absent));
    });
    return judged.length ? best(judged) : { verdict: "unreadable", words: "That cannot be read as a list. Put commas between its members." };
  }

  function formula(part, answer, element) {
    if (isBlank(answer)) return { verdict: "blank", words: "Type a formula first." };
    const { trees, cause, restated } = formulas.read(answer, JSON.parse(element.querySelector("[data-grammar]").dataset.grammar));
    if (restated || (cause && part.symbols.includes(answer.replace(/^\\/, "")))) return notRight([part.restated], 0);
    if (cause) return { verdict: "unreadable", words: `${cause}.` };
    return best(trees.map((tree) => {
      if (formulaTest.agrees(part, tree, part.right)) return { ...RIGHT, merit: Infinity };
      const known = withTheSay(part.cases.filter(({ gives }) => formulaTest.agrees(part, tree, gives)));
      const times = formulaTest.factor(part, tree);
      const mistakes = known.length || !times ? known : [times === -1 ? part.reversed : part.multiple];
      const advice = formulaTest.share(part, tree) > 1 / 5 ? "It is right for only some values; check each case." : UNEXPLAINED;
      return { ...notRight(mistakes, 0, advice), ...(known.length ? {} : { merit: mistakes.some(({ pays }) => pays) / 500 }) };
    }));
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

  return { numbers, options, members, formula, rubric };
})();
