// Whether a typed formula has some values at some points, by the rule of quizgen/engine/formula_key.py.
const formulaTest = (() => {
  const EQUAL = 1e-9;
  const MOST_ROOM = 1 / 50;

  // A constant that is given to the stated places, such as 0.69 for ln 2, may be off by its rounding.
  function roundings(tree, places) {
    const decimals = (number) => (String(number).split(".")[1] ?? "").length;
    const constants = [tree].flat(Infinity).filter((own) => typeof own === "number" && decimals(own) > Math.max(1, places - 1));
    return [...new Set(constants)].map((own) => new Map([[own, own + 0.5 * 10 ** -decimals(own)]]));
  }

  function agreesAt({ places, usual }, tree, point, expected) {
    const values = formulas.values(tree, point);
    const moved = roundings(tree, places).map((constants) => formulas.values(tree, point, constants));
    return values.every((value, row) => {
      const right = expected[row] ?? expected[0];
      const room = 1.05 * moved.reduce((sum, other) => sum + (Math.abs(other[row] - value) || 0), 0);
      return Math.abs(value - right) <= Math.max(EQUAL * (1 + Math.abs(right)), Math.min(room, MOST_ROOM * Math.max(Math.abs(right), usual)));
    });
  }

  // A mistake has no value where it does no harm, or where its formula has none.
  const agrees = (part, tree, expected) => expected.some(Boolean) && part.points.every((point, at) =>
    (!expected[at] && formulas.values(tree, point).some(Number.isNaN)) || agreesAt(part, tree, point, expected[at] ?? part.right[at]));

  // How many times the right formula it is, if it is a multiple.
  function factor(part, tree) {
    const sizes = part.right.map(([first]) => Math.abs(first));
    const at = sizes.indexOf(Math.max(...sizes));
    const times = formulas.values(tree, part.points[at])[0] / part.right[at][0];
    const isConstant = new Set(part.right.map(([first]) => first)).size === 1;
    const fits = times && agrees(part, tree, part.right.map((values) => values.map((value) => value * times)));
    return fits && Math.abs(times + 1) < EQUAL ? -1 : fits && !isConstant ? times : undefined;
  }

  const share = (part, tree) => part.points.filter((point, at) => agreesAt(part, tree, point, part.right[at])).length / part.points.length;
  return { agrees, factor, share };
})();
