// Reads a typed set of numbers or words as quizgen/reading/sets.py does: every honest reading, and none if it cannot.
const readSet = (() => {
  const { normalise, split, values, DATE } = readNumber;
  const EMPTY = /^(?:none(?: of (?:them|these|the rows))?|no(?: rows?)?|nothing|(?:the )?empty(?: ?set)?|varnothing|[∅ø]|)$/;
  const AND = String.raw`\s*(?:,?\s+and\s+|[;\n])\s*`;

  function unwrap(text, times = 3) {
    const [, inner] = text.match(/^(?:c|(?:np\.)?array|vec|list)? *[(<](.*)[)>](?:\^\(?t\)?|'|t)?$/s) ?? [];
    let depth = 0;
    // In "(1), (2)" the first and last brackets are not a pair.
    const isPair = inner !== undefined && [...inner].every((sign) => (depth += (sign === "(") - (sign === ")")) >= 0);
    return isPair && times ? unwrap(inner.trim(), times - 1) : text;
  }

  return (typed, ofNumbers) => {
    const whole = unwrap(normalise(typed).replace(/^[\p{L}_][\p{L}\d_]* *=/u, "").trim()).replace(/^[ ,;]+|[ ,;]+$/g, "");
    const text = EMPTY.test(whole) ? "" : whole;
    if (/\bor\b/.test(text) || (ofNumbers && DATE.test(text))) return [];
    if (!ofNumbers) return [[...new Set(text.split(new RegExp(`${AND}|,`)).map((word) => word.replace(/^[ ']+|[ ']+$/g, "")))].filter(Boolean)];
    const readings = [[",", "."], [",\\s", ",."], [",?\\s+", ".,"]]
      .map(([separator, points]) => split(text, new RegExp(`${AND}|${separator}`)).filter((own) => own.trim()).map((own) => values(own, points)[0]))
      .filter((numbers) => !numbers.includes(undefined))
      .map((numbers) => [...new Set(numbers)].sort((first, second) => first - second));
    return [...new Map(readings.map((numbers) => [numbers.join(), numbers])).values()];
  };
})();
