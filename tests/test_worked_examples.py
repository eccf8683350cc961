"""Figures worked by hand, each taken from the manifest of a really generated set."""

from fractions import Fraction

import pytest
from support import exact, issue, items, mark, outcome

UPDATE = "c: correction(h, nu); F1: update(F, h, nu); r: residuals(y, F); r1: residuals(y, F1)"
STUMPS = (
    "F0: start(y); r0: residuals(y, F0); S0: sse(r0)"
    "; t1: best_split(x, r0); v1: leaf_means(x, r0, t1); F1: update(F0, stump_output(x, t1, v1), 1)"
    "; r1: residuals(y, F1); S1: sse(r1)"
    "; t2: best_split(x, r1); v2: leaf_means(x, r1, t2); F2: update(F1, stump_output(x, t2, v2), 1)"
    "; r2: residuals(y, F2); S2: sse(r2)"
)
CASES = [
    ("y: 12, F: 9", "r: residuals(y, F); d: derivative(y, F); g: negative_gradient(y, F)", "r=3; d=-3; g=3"),
    (
        "y: [10, 14, 20], F: [8, 17, 18], h: [1, -1, 2], nu: 0.5",
        f"{UPDATE}; d: derivative(y, F); J: squared_loss(r); J1: squared_loss(r1); G: objective_gradient(y, F)"
        "; D: objective_derivative(y, F, reduce='sum'); change: loss_change(r, c); dJ: objective(change)",
        "r=[2 -3 2]; d=[-2 3 -2]; J=17/6; c=[0.5 -0.5 1]; F1=[8.5 16.5 19]; r1=[1.5 -2.5 1]; J1=19/12"
        "; G=[2/3 -1 2/3]; D=[-2 3 -2]; change=[-7/8 -11/8 -3/2]; dJ=-5/4",
    ),
    (
        "y: [8, 14], F: [6, 17], h: [1, -2], nu: 0.5",
        f"{UPDATE}; S: squared_loss(r, reduce='sum'); S1: squared_loss(r1, reduce='sum')"
        "; J: squared_loss(r); J1: squared_loss(r1)",
        "S=6.5; S1=3.125; J=3.25; J1=1.5625; F1=[6.5 16]",
    ),
    ("y: [5, 11], F: [7, 8]", "r: residuals(y, F); J: squared_loss(r)", "r=[-2 3]; J=13/4"),
    ("F: [4, 10, 15], h: [2, -1, 0.5], nu: 0.4", "F1: update(F, h, nu)", "F1=[4.8 9.6 15.2]"),
    (
        "y: [10, 16], F: [8, 18], h: [1, -2], nu: 0.5",
        f"{UPDATE}; J: squared_loss(r); J1: squared_loss(r1)",
        "r1=[1.5 -1]; J=2; J1=13/16",
    ),
    ("y: [10, 16], F: [8, 18], h: [2, -2], nu: 0.5", f"{UPDATE}; J1: squared_loss(r1)", "r1=[1 -1]; J1=0.5"),
    (
        "n: 3, S: 24",
        "a: loss_from_sse(S, n, reduce='sum'); b: loss_from_sse(S, n); c: loss_from_sse(S, n, scale='full')"
        "; d: loss_from_sse(S, n, scale='full', reduce='sum')",
        "a=12; b=4; c=8; d=24",
    ),
    # The wrong sign, exactly 2r, and more than 2r.
    ("r: [2, 2, 2], c: [-1, 4, 5]", "change: loss_change(r, c)", "change=[2.5 0 2.5]"),
    (
        "x: [1, 2, 3, 4, 5], y: [1, 2, 8, 9, 13]",
        STUMPS,
        "F0=6.6; r0=[-5.6 -4.6 1.4 2.4 6.4]; S0=101.2"
        "; t1=2.5; v1=[-5.1 3.4]; F1=[1.5 1.5 10 10 10]; r1=[-0.5 0.5 -2 -1 3]; S1=14.5"
        "; t2=4.5; v2=[-0.75 3]; F2=[0.75 0.75 9.25 9.25 13]; r2=[0.25 1.25 -1.25 -0.25 0]; S2=3.25",
    ),
    (
        "y: [1, 2, 4, 8, 16, 41]",
        "a: start(y); b: start(y, loss='absolute'); c: start(y, loss='quantile', q=0.75)"
        "; d: start(y, loss='quantile', q=0.75, quantiles='interpolate'); e: start(y, loss='huber', quantiles='lower')",
        "a=12; b=6; c=16; d=14; e=4",
    ),
    (
        "x: [1, 2, 3], g: [4, 2, -3], h: [1, 1, 1]",
        "w: leaf_weights(x, g, h, 2.5, 1); s: node_score(g, h, 1); a: split_gain(x, g, h, 2.5, 1)"
        "; b: split_gain(x, g, h, 2.5, 1, gain='half'); t: best_gain_split(x, g, h, 1)",
        "w=[-2 1.5]; s=9/4; a=14.25; b=7.125; t=2.5",
    ),
    (
        "gains: [120.3, 140.2], tie: [130]",
        "a: splits_kept(gains, 130); b: splits_kept(gains, 130, prune='during'); c: splits_kept(tie, 130)"
        "; d: splits_kept(tie, 130, equal_gain='drop')",
        "a=2; b=0; c=1; d=0",
    ),
    (
        "y: [1, 1, -1, -1], h: [1, -1, -1, -1], w: [0.3, 0.2, 0.4, 0.1]",
        "e: weighted_error(y, h, w); u: reweight(y, h, w, vote_weight(e)); a: normalise(u); b: new_weights(y, h, w, e)"
        "; v: reweight(y, h, w, vote_weight(e, alpha='full'), alpha='full'); s: vote(w, h)",
        "e=0.2; u=[0.15 0.4 0.2 0.05]; a=[3/16 1/2 1/4 1/16]; b=[3/16 1/2 1/4 1/16]; v=[0.3 0.8 0.4 0.1]; s=-0.4",
    ),
    (
        "curve: [9, 7, 8, 6, 6, 7, 5], f: [1, 2, 1], gains: [30, 20, 50], x1: [1, 4], x2: [2, 8]",
        "a: best_round(curve); b: stopping_round(curve, 2); c: residual_after(80, 0.5, 3); d: rounds_needed(0.25, 0.5)"
        "; e: rounds_needed(0.2, 0.5); i: importance(f, gains); o: ensemble_prediction(10, gains, 0.1)"
        "; p: partial_dependence(branch(1, 2.5, 7, branch(2, 5, 10, 20)), [x1, x2], 1, 3)",
        "a=7; b=6; c=10; d=2; e=3; i=[0.8 0.2]; o=20; p=15",
    ),
    (
        "y: [1, 1, 1, 0]",
        "F: start(y, loss='log'); p: probability(F); g: negative_gradient(y, F, loss='log'); h: hessian(y, "
        "F, loss='log')",
        "p=3/4; g=[1/4 1/4 1/4 -3/4]; h=[3/16 3/16 3/16 3/16]",
    ),
]


def template(draws, steps, asked):
    lines = "".join(f"  {step}\n" for step in steps.split("; "))
    parts = "".join(f"  - {{answer: {name}, ask: Find it.}}\n" for name in asked)
    return f"title: Example\ndraw: {{{draws}}}\nsteps:\n{lines}parts:\n{parts}"


@pytest.mark.parametrize(("draws", "steps", "results"), CASES, ids=[case[0] for case in CASES])
def test_figures_come_out_of_the_pipeline(draws, steps, results):
    expected = dict(pair.split("=") for pair in results.split("; "))
    (item,) = items(issue(template(draws, steps, expected), formats=["html", "md"]))
    assert dict(zip(expected, map(exact, item["answers"]))) == {name: exact(text) for name, text in expected.items()}


def test_the_published_wrong_key_is_marked_wrong():
    text = template("y: [10, 16], F: [8, 18], h: [1, -2], nu: 0.5", f"{UPDATE}; J1: squared_loss(r1)", ["r1", "J1"])
    assert [row[:2] for row in outcome(mark(text, ["(1, -1)", "0.5"]))] == [("partial", 0.5), ("carried", 1)]


def test_decimals_in_a_template_are_exact():
    (item,) = items(issue(template("a: 0.1, b: 1e-3, c: 010", "s: 3 * a + b + c", ["s"])))
    assert exact(item["answers"][0]) == Fraction(10301, 1000)
