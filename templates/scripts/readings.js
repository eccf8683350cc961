const isBlank = (text) => /^[\s_;\-–—\u200b]*$/.test(text);

// What to say beside a box. A part's layout names one of these in `data-reads`, and its other data are the settings.
const READINGS = {
  number(text, { units }) {
    const values = readNumber(text, units);
    if (!values.length) return { words: "Cannot be read as one number", unreadable: true };
    const shown = values.map((value) => {
      const short = Number(Math.abs(value) < 1e-3 ? value.toPrecision(4) : value.toFixed(8));
      const isCut = Math.abs(short - value) > 1e-14 * Math.abs(value);
      return String(short).replace("-", "−") + (isCut ? "…" : "");
    });
    return { words: `Read as ${shown.join(" or ")}` };
  },
  formula(text, { grammar }) {
    const { trees, cause } = formulas.read(text, JSON.parse(grammar));
    return cause ? { words: cause, unreadable: true } : { words: `Read as ${trees.map((tree) => formulas.text(tree)).join(" or as ")}` };
  },
};
