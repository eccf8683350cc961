// Reads a typed formula as quizgen/reading/formulas.py does. tests/typed_formulas.tsv holds both to the same cases.
// A tree is a number, a name, or [operation, ...arguments]. The words and spellings come from Python, in `grammar`.
const formulas = (() => {
  const COMPARISONS = ["<", "<=", ">", ">=", "=", "!="];
  const ARGUMENTS = { log: [1, 2], min: [2, 8], max: [2, 8], where: [3, 3], clip: [3, 3], pow: [2, 2] };
  const REWRITTEN = {
    log: (x, base) => (base === undefined || String(base) === "exp,1" ? ["ln", x] : ["log", x, base]),
    clip: (x, low, high) => ["max", low, ["min", high, x]],
    pow: (x, n) => ["^", x, n],
    sech: (x) => ["/", 1, ["cosh", x]],
    relu: (x) => ["max", 0, x],
    logit: (p) => ["ln", ["/", p, ["-", 1, p]]],
    artanh: (x) => ["/", ["ln", ["/", ["+", 1, x], ["-", 1, x]]], 2],
    indicator: (test) => test,
  };
  const BRACKETS = "Its brackets do not match";
  const RESTATED = "It names the derivative, and does not work it out";
  class Unreadable extends Error {}
  const refuse = (cause) => {
    throw new Unreadable(cause);
  };

  // Cut wherever a pattern matches outside brackets, up to any word that begins a condition.
  function cut(text, pattern, stop) {
    const pieces = [];
    let [start, depth] = [0, 0];
    for (const { 0: sign, index } of text.matchAll(new RegExp(`[()]|${pattern}`, "g"))) {
      depth += (sign === "(") - (sign === ")");
      if (!depth && stop && /^[a-z]/.test(sign)) break;
      if (depth || "()".includes(sign) || (stop && sign !== "=")) continue;
      pieces.push(text.slice(start, index));
      start = index + sign.length;
    }
    return [...pieces, text.slice(start)];
  }

  function plain(typed, { letters, rewrites }) {
    let text = [...plainCharacters(typed.replace(/(?<!log|[ᵢ₀-₉])[ᵢ₀-₉]+/g, "_$&"))].map((letter) => letters[letter] ?? letter).join("");
    for (const [pattern, by] of rewrites) text = text.replace(new RegExp(pattern, "g"), by.replace(/\\(\d)|\\(\\)/g, (_, group, sign) => sign ?? `$${group}`));
    return plainSigns(text).replace(/\.$/, "");
  }

  function tokenise(text, grammar) {
    if (!/min|max|clip|pow|where|if|for|when|log *\([^()]*[a-z][^()]*,/i.test(text)) text = text.replace(/(?<=\d)\(?,\)?(?=\d)/g, ".");
    const [words, tokens] = [new Map(Object.entries(grammar.words)), []];
    const spelt = [...words.keys()].sort((a, b) => b.length - a.length).join("|");
    const pattern = new RegExp(`(\\s*)(?:((?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d+)?)|(<=|>=|!=|==?|[-+*/^()|,;<>_])|(${spelt}))`, "iy");
    const unknown = (at) => {
      if (new RegExp(grammar.restating, "i").test(text)) refuse(RESTATED);
      const [word] = [...text.matchAll(/\p{L}+|\S/gu)].find((own) => own.index + own[0].length > at);
      refuse(`“${word.slice(0, 20)}” is not one of its names (${grammar.names.join(", ")}) or a known function`);
    };
    for (let at = 0; text.slice(at).trim(); ) {
      pattern.lastIndex = at;
      const [whole, space, number, sign, word] = pattern.exec(text) ?? unknown(at);
      const [kind, value] = word ? (words.get(word) ?? words.get(word.toLowerCase())) : number ? ["number", +number] : [{ ";": ",", "==": "=" }[sign] ?? sign];
      if (value === "indicator" && kind === "function" && !/^\s*\(/.test(text.slice(at + whole.length))) unknown(at);
      at += whole.length;
      if (kind === "name") at += text.slice(at).match(`^(?:${grammar.decoration})`)[0].length;
      const [earlier, before] = [tokens.at(-2)?.kind, tokens.at(-1)?.kind];
      if (number && (/^[^e]{61}/i.test(number) || Math.abs(number.split(/e/i)[1]) > 60)) refuse("A number in it is too large or too small");
      if (number && earlier !== "_" && (before === "number" || (before === "name" && !space))) refuse("A number in it has no sign before it");
      tokens.push({ kind, value, spaced: Boolean(space) });
    }
    return tokens.length > 150 ? refuse("It is too long") : tokens;
  }

  function parse(tokens, tight, otherReach) {
    let [depth, inBars] = [0, false];
    const next = () => tokens[0] ?? { kind: "", spaced: true };
    const take = (...kinds) => (kinds.includes(next().kind) ? tokens.shift().kind : "");
    const startsFactor = () => ["name", "number", "function", "(", "e", "pi", "n", "frac"].includes(next().kind) || (next().kind === "|" && !inBars);
    function nested(read, bars = inBars) {
      const outer = inBars;
      if (++depth > 20) refuse("It is nested too deeply");
      inBars = bars;
      const term = read();
      [depth, inBars] = [depth - 1, outer];
      return term;
    }
    function cases() {
      const first = condition();
      if (["if", "else"].includes(tokens[1]?.kind)) take(",");
      if (!take("if")) return take("else"), first;
      const test = condition();
      return !(take(",") + take("else")) || ["", ")"].includes(next().kind) ? ["where", test, first] : ["where", test, first, nested(cases)];
    }
    function condition() {
      let term = comparison();
      for (let word; (word = take("and", "or")); ) {
        term = [word === "and" ? "min" : "max", term, comparison()];
        if (!term.slice(1).every((own) => Array.isArray(own) && [...COMPARISONS, "min", "max"].includes(own[0]))) refuse("It gives more than one answer");
      }
      return term;
    }
    function comparison() {
      let term = sum();
      const tests = [];
      for (let sign; (sign = take(...COMPARISONS)); ) tests.push([sign, term, (term = sum())]);
      return !tests.length ? term : tests.length === 1 ? tests[0] : ["min", ...tests];
    }
    function sum() {
      let term = signed(product);
      for (let sign; (sign = take("+", "-")); ) term = [sign, term, signed(product)];
      return term;
    }
    function signed(unsigned) {
      const sign = take("+", "-");
      return !sign ? unsigned() : nested(() => (sign === "-" ? ["neg", signed(unsigned)] : signed(unsigned)));
    }
    function sideBySide(goesOn) {
      let term = power();
      while (goesOn()) term = ["*", term, power()];
      return term;
    }
    function product(inSum = false) {
      let term = power();
      while ((startsFactor() || ["*", "/"].includes(next().kind)) && !(inSum && next().kind === "/" && !tight)) {
        const sign = take("*", "/") || "*";
        term = [sign, term, signed(() => sideBySide(() => sign === "/" && tight && startsFactor()))];
      }
      return term;
    }
    function unbracketed(usuallyReaches) {
      const reaches = ["name", "number"].includes(next().kind) && usuallyReaches !== otherReach;
      return nested(() => sideBySide(() => reaches && next().kind === "name" && !next().spaced));
    }
    function power() {
      if (take("e")) return ["exp", take("^") ? signed(() => unbracketed(true)) : 1];
      const base = atom();
      return take("^") ? ["^", base, signed(() => unbracketed(next().kind === "name"))] : base;
    }
    function enclosed(closing) {
      const items = nested(() => {
        const found = [cases()];
        while (take(",")) found.push(cases());
        return found;
      }, closing === "|");
      return take(closing) ? items : refuse(BRACKETS);
    }
    function single(closing) {
      const [first, ...others] = enclosed(closing);
      return others.length ? refuse("It is not one formula") : first;
    }
    function atom() {
      const { kind, value } = next();
      if (!take("name", "number", "function", "(", "|", "e", "pi", "n", "frac")) refuse("An operator or a bracket has nothing to act on");
      if (kind === "(" || kind === "|") return kind === "(" ? single(")") : ["abs", single("|")];
      if (kind === "frac") return nested(() => ["/", atom(), atom()]);
      return kind === "function" ? nested(() => call(value)) : ({ e: ["exp", 1], pi: ["pi"], n: ["count"] }[kind] ?? value);
    }
    function call(name) {
      const base = name === "log" && take("_") ? [atom()] : [];
      const exponent = take("^") ? [atom()] : [];
      const isOpenSum = name === "sum" && (next().kind !== "(" || next().spaced || otherReach);
      const inside = isOpenSum ? [product(true)] : take("(") ? enclosed(")") : base.length && !startsFactor() ? [] : [unbracketed(name !== "sqrt")];
      const [items, [fewest, most]] = [[...inside, ...base], ARGUMENTS[name] ?? [1, 1]];
      if (items.length < fewest || items.length > most) refuse(`${name} has the wrong number of arguments`);
      const term = REWRITTEN[name] ? REWRITTEN[name](...items) : [name, ...items];
      return exponent.length ? ["^", term, ...exponent] : term;
    }
    const term = cases();
    return tokens.length ? refuse(next().kind === ")" ? BRACKETS : "It is not one formula") : term;
  }

  function readings(text, grammar) {
    const tokens = tokenise(text, grammar);
    return [false, true].flatMap((tight) => [false, true].map((reach) => parse([...tokens], tight, reach)));
  }

  const leaves = (tree) => (Array.isArray(tree) ? tree.slice(1).flatMap(leaves) : [tree]);
  const size = (tree) => (Array.isArray(tree) ? tree.slice(1).reduce((total, own) => total + size(own), 1) : 1);
  const hasNames = (tree) => leaves(tree).some((own) => typeof own === "string");
  const substitute = (tree, meanings) => (Array.isArray(tree) ? [tree[0], ...tree.slice(1).map((own) => substitute(own, meanings))] : (meanings.get(tree) ?? tree));

  // Every honest reading, the likeliest first; or none, and the cause.
  function read(typed, grammar) {
    try {
      if (typed.length > 500) refuse("It is too long");
      const [main, ...pieces] = cut(plain(typed, grammar), grammar.defining);
      const words = { ...grammar.words };
      const own = pieces.map((piece) => {
        const [, word, formula] = piece.match(/^\s*(\w+) *=(.*)$/s);
        if (words[word]?.[0] !== "name" || (words[word][1] !== word && words[word][1].toLowerCase() === word)) words[word] = ["name", word];
        words[word.toLowerCase()] ??= words[word];
        return [words[word][1], formula];
      });
      const [last, earlier] = cut(main, "\\b(?:if|for|when)\\b|[<>!=]=|=", true).reverse();
      let trees = readings(last, { ...grammar, words });
      if (earlier !== undefined && !hasNames(trees[0])) {
        try {
          trees = [...readings(earlier, { ...grammar, words }).filter(hasNames), ...trees];
        } catch (error) {
          if (!(error instanceof Unreadable)) throw error;
        }
      }
      if (own.some(([name]) => !leaves(trees[0]).includes(name))) refuse("It gives more than one answer");
      for (const definitions of [own, Object.entries(grammar.definitions)]) {
        const meanings = new Map(definitions.map(([name, formula]) => [name, readings(formula, grammar)[0]]));
        trees = trees.map((tree) => substitute(tree, meanings));
        if (trees.some((tree) => size(tree) > 300)) refuse("It is too long");
      }
      return { trees: [...new Map(trees.map((tree) => [JSON.stringify(tree), tree])).values()] };
    } catch (error) {
      if (error instanceof Unreadable) return { trees: [], cause: error.message, restated: error.message === RESTATED };
      throw error;
    }
  }

  // With every product's sign and every bracket that matters, as the grader's feedback writes it.
  function text(tree, least = 0) {
    const [name, a, b, c] = Array.isArray(tree) ? tree : [];
    const [written, binding] =
      !name ? [String(tree), 5]
      : name === "+" || name === "-" ? [`${text(a, 2)} ${name} ${text(b, 3)}`, 2]
      : name === "*" || name === "/" ? [`${text(a, 3)}${name}${text(b, 4)}`, 3]
      : name === "neg" ? [`-${text(a, 3)}`, 2]
      : name === "^" ? [`${text(a, 5)}^${text(b, 5)}`, 4]
      : COMPARISONS.includes(name) ? [`${text(a, 2)} ${name === "=" ? "==" : name} ${text(b, 2)}`, 1]
      : name === "where" ? [`${text(b, 1)} if ${text(a, 1)}${c === undefined ? "" : ` else ${text(c)}`}`, 0]
      : name === "log" ? [`log_${text(b, 5)}(${text(a, 1)})`, 5]
      : [a === undefined ? name.replace("count", "n") : `${name}(${tree.slice(1).map((own) => text(own, 1)).join(", ")})`, 5];
    return binding >= least ? written : `(${written})`;
  }

  const OPERATIONS = {
    "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "^": Math.pow, neg: (a) => -a,
    "<": (a, b) => +(a < b), "<=": (a, b) => +(a <= b), ">": (a, b) => +(a > b), ">=": (a, b) => +(a >= b), "=": (a, b) => +(a === b), "!=": (a, b) => +(a !== b),
    ln: Math.log, log: (a, base) => Math.log(a) / Math.log(base), sigmoid: (a) => 1 / (1 + Math.exp(-a)), pi: () => Math.PI,
  };

  // A value for each row of the point, which is NaN where there is none. `constants` stands in for some typed numbers.
  function values(tree, point, constants = new Map()) {
    const rows = [...Array(Math.max(...Object.values(point).map((own) => own.length ?? 1))).keys()];
    const totals = new Map();
    function at(own, row) {
      if (!Array.isArray(own)) return typeof own === "string" ? (point[own][row] ?? point[own]) : (constants.get(own) ?? own);
      const [name, ...items] = own;
      if (name === "count") return rows.length;
      if (name === "where") {
        const test = at(items[0], row);
        return Number.isNaN(test) ? NaN : at(items[test ? 1 : 2] ?? NaN, row);
      }
      if (name === "sum" || name === "mean") {
        if (!totals.has(own)) totals.set(own, rows.reduce((total, each) => total + at(items[0], each), 0));
        return totals.get(own) / (name === "mean" ? rows.length : 1);
      }
      const numbers = items.map((item) => at(item, row));
      const value = numbers.some(Number.isNaN) ? NaN : (OPERATIONS[name] ?? Math[name])(...numbers);
      return Number.isFinite(value) ? value : NaN;
    }
    return rows.map((row) => at(tree, row));
  }

  return { read, text, values };
})();
