const isBlank = (text) => /^[\s_;\-–—\u200b]*$/.test(text);

function numberText(value) {
  const short = Number(Math.abs(value) < 1e-3 ? value.toPrecision(4) : value.toFixed(8));
  const isCut = Math.abs(short - value) > 1e-14 * Math.abs(value);
  return String(short).replace("-", "−") + (isCut ? "…" : "");
}

// What to say beside a box. A part's layout names one of these in `data-reads`, and its other data are the settings.
const READINGS = {
  number(text, { units }) {
    const values = readNumber(text, units);
    return values.length ? { words: `Read as ${values.map(numberText).join(" or ")}` } : { words: "Cannot be read as one number", unreadable: true };
  },
  formula(text, { grammar }) {
    const { trees, cause } = formulas.read(text, JSON.parse(grammar));
    return cause ? { words: cause, unreadable: true } : { words: `Read as ${trees.map((tree) => formulas.text(tree)).join(" or as ")}` };
  },
  set(text, { members }) {
    const shown = readSet(text, members === "numbers").map((own) => (own.length ? `{${own.map((one) => (one.trim ? one : numberText(one))).join("; ")}}` : "none"));
    return shown.length ? { words: `Read as ${shown.join(" or ")}` } : { words: `Cannot be read as a list of ${members}`, unreadable: true };
  },
  // A browser cuts off what is pasted past the limit, and says nothing.
  text: (text, { most }) => ({ words: text.length >= most ? `This box is full at ${most} characters. Check that nothing is cut off.` : "" }),
};
