// Reads one typed number as quizgen/reading does. tests/test_practice_agrees.py holds both to the same readings.
// readNumber gives every honest value of the text, and none if it cannot be read.
const readNumber = (() => {
  const TEX = [
    [/\\(?:left|right|displaystyle|allowbreak|boxed|text|mathrm|[()[\]!])/g, ""],
    [/\\[dt]?frac *(\d) *(\d)/g, "\\frac{$1}{$2}"],
    [/(?<![\d.])(\d+) *\\[dt]?frac\{(\d+)\}\{(\d+)\}/g, "$1 $2/$3"],
    [/\\(?:cdot|times)/g, "*"], [/\\div/g, "/"], [/\\(?:approx|simeq|sim)/g, "="], [/\\[,;: ]/g, " "], [/\{,\}/g, ","],
    ...Array(3).fill([/\\[dt]?frac *\{((?:[^{}]|\{[^{}]*\})*)\} *\{((?:[^{}]|\{[^{}]*\})*)\}/g, "(($1)/($2))"]),
    [/\\/g, ""],
  ];
  const WORDS = /^(?:(?:the |my )?(?:final )?answer(?: is)?|it is|it's)\b:?|\b(?:about|approximately|approx|roughly)\b\.?|\b(?:dollars?|euros?|pounds?|usd|eur|gbp|units?|rounds?|trees?|splits?|rows?|leaf|leaves)\.?$|^round\b(?= \d+$)|\(?\b(?:to )?\d ?d\.?p\.?\)?$/g;
  const DAY = "(?:0?[1-9]|[12]\\d|3[01])";
  const DATE = new RegExp(`^(?:(?:19|20)\\d\\d([-/.])\\d\\d?\\1\\d\\d?|${DAY}([-/.])${DAY}\\2(?:19|20)\\d\\d|${DAY}([/.])${DAY}\\3\\d\\d)$`);
  const FUNCTIONS = new Map([["ln", Math.log], ["log", Math.log], ["exp", Math.exp], ["sqrt", Math.sqrt]]);

  function normalise(text) {
    text = plainCharacters(text).toLowerCase();
    for (const [pattern, replacement] of TEX) text = text.replace(pattern, replacement);
    text = plainSigns(text).replace(/log(?:_(\d+)|(\d+)(?=\(| +\d))/g, "log_($1$2)");
    return text.replace(WORDS, "").trim().replace(/(?<!\.)\.$|\.\.\.$/, "").trim();
  }

  function tokenise(text, point, group) {
    const grouped = [group, "'", " ", "_"].map((mark) => `[1-9]\\d{0,2}(?:[${mark}]\\d{3})+(?!\\d)`).join("|");
    const indian = `[1-9]\\d?(?:[${group}]\\d\\d)+[${group}]\\d{3}(?!\\d)`;
    const decimals = "(?:\\d{3}[ _])+\\d{1,3}(?![\\d.,/])|\\d+";
    const number = `(?:(?:${grouped}|${indian}|\\d+)(?:[${point}](?:${decimals})?)?|[${point}](?:${decimals}))(?:e[-+]?\\d+)?`;
    const pattern = new RegExp(`(\\d+) +(\\d+)/(\\d+)(?![\\d.,^])|(${number})|(ln|log|exp|sqrt|\\S)`, "g");
    return [...text.matchAll(pattern)].map(([, whole, top, bottom, digits, other]) => {
      if (other) return other;
      if (whole) return +top < +bottom ? +whole + top / bottom : NaN;
      if (/e[-+]?0*(?:6[1-9]|[7-9]\d|\d{3})/.test(digits)) return NaN;
      return Number(digits.replace(new RegExp(`[${group}' _]`, "g"), "").replace(point, "."));
    });
  }

  function evaluate(tokens) {
    const take = (...symbols) => symbols.includes(tokens[0]) && tokens.shift();
    const small = (value) => (Math.abs(value) < 1e60 ? value : NaN);
    function sum() {
      let value = product();
      for (let sign; (sign = take("+", "-")); ) value += sign === "+" ? product() : -product();
      return value;
    }
    function product() {
      let value = signed();
      for (let sign; (sign = take("*", "x", "/")) || ["(", "e", ...FUNCTIONS.keys()].includes(tokens[0]); ) {
        value = small(sign === "/" ? value / signed() : value * signed());
      }
      return value;
    }
    function signed() {
      const sign = take("+", "-");
      return !sign ? power() : sign === "-" ? -signed() : signed();
    }
    function power() {
      const base = take("e") ? Math.E : atom();
      const exponent = take("^") ? signed() : 1;
      return Math.abs(exponent) <= 100 ? small(base ** exponent) : NaN;
    }
    function atom() {
      const name = take(...FUNCTIONS.keys());
      if (name) {
        const divisor = name === "log" && take("_") ? Math.log(atom()) : 1;
        const isBare = tokens[0] !== "(";
        if (isBare && typeof tokens[0] !== "number") return NaN;
        const result = FUNCTIONS.get(name)(atom()) / divisor;
        return isBare && tokens[0] === "(" ? NaN : small(result);
      }
      let value = typeof tokens[0] === "number" ? tokens.shift() : undefined;
      if (value === undefined) {
        value = take("(") ? sum() : NaN;
        if (!take(")")) value = NaN;
      }
      return take("%") ? value / 100 : value;
    }
    const value = sum();
    return tokens.length ? NaN : small(value);
  }

  function values(text, points = ".,") {
    if (/log *\(\d+,\d+\)/.test(text)) return [];
    return [...points].map((point) => evaluate(tokenise(text, point, point === "." ? "," : "."))).filter(Number.isFinite);
  }

  function readings(text) {
    const found = values(text);
    // Where the question asks for a percentage, 19% is 19.
    const percentages = /^[-+\d.,\s]+%$/.test(text) ? found.map((value) => 100 * value).filter((value) => Math.abs(value) >= 1) : [];
    return [...new Set([...found, ...percentages])];
  }

  // A chain of equals signs is one answer: its most exact link, which the rest must fit.
  function link(side) {
    const percentage = side.endsWith("%");
    const calculation = /[*/^a-z]|[\d)] *[-+] *[\d(]/.test(side);
    const places = Math.max(0, ...[...side.matchAll(/[.,](\d+)/g)].map((match) => match[1].length)) + 2 * percentage;
    return { side, calculation, places, readings: readings(side), exactness: 2000 * percentage + (calculation ? 1000 : places) };
  }

  function agree(own, best) {
    const places = own.calculation ? Math.max(own.places, best.places) : own.places;
    const unit = places ? 10 ** -places : own.calculation ? 1e-9 : 0.5;
    return own.readings.some((first) => best.readings.some((second) => Math.abs(first - second) < unit * (1 - 1e-9)));
  }

  // At a pattern, outside brackets only.
  function split(text, separator) {
    const pieces = [];
    let [depth, start] = [0, 0];
    for (const { 0: found, index } of text.matchAll(new RegExp(`[()]|${separator.source}`, "gu"))) {
      depth += (found === "(") - (found === ")");
      if (depth || "()".includes(found)) continue;
      pieces.push(text.slice(start, index));
      start = index + found.length;
    }
    return [...pieces, text.slice(start)];
  }

  const isFormula = ({ side, readings }) =>
    !readings.length && /[\p{L}_]/u.test(side) && split(side, /[,;\n]|(?<=\d) +(?=\d*[\p{L}_][\p{L}\d_]*$)/u).length === 1;

  const read = (typed, units) => {
    let text = normalise(units ? typed.replace(new RegExp(units, "gi"), "") : typed);
    if (typed.length > 500 || DATE.test(text) || /\bor\b|±|\+\/-/.test(text)) return [];
    text = text.replace(/^\(?\d*[a-z]\)\s+|^\d+[a-z][.:]\s+/, "").replace(/([\p{L}_][\p{L}\d_']*) *:=?|\bis\b/gu, "$1=");
    text = text.replace(/^[\p{L}_][\p{L}\d_]* *(?:[<>]=?|[≤≥])/u, "");
    const sides = split(text, /=/).map((side) => side.trim()).filter(Boolean);
    const last = link(sides.pop() ?? "");
    const links = [last, ...sides.reverse().filter((side) => /\d/.test(side)).map(link).filter((own) => !isFormula(own))];
    const best = links.reduce((first, second) => (second.exactness > first.exactness ? second : first));
    return links.every((own) => own === best || agree(own, best)) ? best.readings : [];
  };
  return Object.assign(read, { normalise, split, values, DATE });
})();
