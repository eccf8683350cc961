"""Seeded damage to users' files, and the commands that read each. The files are those of fixtures/release-0.2.0."""

import re
import shutil
from pathlib import Path

from support import ROOT, write

import quizgen
from quizgen.server.lti.platforms import read_platforms

_WORDS = """
    0 -1 0.5 1,5 1/0 1e9 1e-9 1e999 999999999 9^9^9 nan inf ² ٣ ½ 100% * x A b Z full excused total adjust
    ' " [ ] { } [] {} ~ null &a *a !!set << : - # , ; \\ =1+1 {{y}} $ ../x é \u202e \ufeff \x00 \x1b
    0001-01-01 9999-12-31 2999-12-31 2027-02-30 1900-01-01T00:00+23:59 2027-01-09T00:00+99:00 24:00 46400
    s1 s9 1001 1a 1e 9z Europe UTC http:// https://[ http://localhost:99999
"""
ODD = [*_WORDS.split(), "", " ", "\n", "\t", "9" * 5000, "a" * 300, "[" * 50, "2999-12-31 23:59", "0001-01-01 00:00"]
SUGGESTED = """
    suggested:
      - problem: 2
        mistakes:
          halved: {b: a / 2, feedback: 'You halved {{ a }}.'}
"""
TEXTS = {
    "seats.csv": "student,name,room,seat,version\n1001,,R1,A1,A\n1002,,R1,A10,B\n1003,,R2,3,\n",
    "typed.csv": "student,version,1a,1b,1c,1d\n1003,B,64,164,32; -32; 16,B\n1004,A,74,174,37; -37; 18.5,B\n",
    "suggested.yaml": SUGGESTED,
    "one.yaml": "title: One\ndraw: {a: 'integers(1, 99)'}\nsteps: {b: 2 * a}\nparts: [{answer: b, ask: '{{ a }}'}]",
}


def _graded(folder, *files):
    return lambda: quizgen.grade(folder, files)


READERS = {
    "online/rules.yaml": _graded("online"),
    "online/extensions.csv": _graded("online"),
    "online/overrides.csv": _graded("online"),
    "online/gradings.json": _graded("online"),
    "online/grades/to-mark/1e.csv": _graded("online"),
    "online/grades/grading.json": _graded("online"),
    "online/grades/ledger.sqlite": _graded("online"),
    "online/grades/serving.sqlite": _graded("online"),
    "paper/grades/ledger.sqlite": _graded("paper"),
    "typed.csv": _graded("paper", "typed.csv"),
    "online/links.csv": lambda: quizgen.send("online", "links"),
    "online/sent.log": lambda: quizgen.send("online", "links"),
    "platforms.yaml": lambda: read_platforms(Path("platforms.yaml")),
    "suggested.yaml": lambda: quizgen.correct("online", "suggested.yaml", apply=True),
    "seats.csv": lambda: quizgen.generate("one.yaml", "set", roster="seats.csv", versions=2, seed="1"),
}


def lay_out():
    """Every file, undamaged, in the current folder."""
    for folder in ("online", "paper", "set"):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "tests/fixtures/release-0.2.0", ".", dirs_exist_ok=True)
    for name, text in TEXTS.items():
        write(name, text)


def mangled(text, random):
    """With a word or two, or a line, replaced, dropped or repeated."""
    for _ in range(random.choice((1, 1, 2))):
        pieces = re.split(random.choice([r"(\n)", r"([,\n]|: )", r"([,\n]|: )", r"(\W)"]), text)
        at = random.randrange(0, len(pieces), 2)
        odd, other = random.choice(ODD), random.choice(pieces)
        pieces[at] = random.choice([odd, odd, odd, pieces[at] + odd, other, ""])
        text = "".join(pieces)
    return text


def damage(path, random):
    """Text is mistyped. A database is cut short, or has a byte changed, mostly where something is stored."""
    data = bytearray(path.read_bytes())
    if path.suffix != ".sqlite":
        data = mangled(data.decode(), random).encode()
    elif random.random() < 0.1:
        data = data[: random.randrange(len(data))]
    else:
        places = [at for match in re.finditer(rb"[ -~]{12,}", data) for at in range(match.start() - 8, match.end())]
        at = (
            random.choice(places)
            if random.random() < 0.8
            else random.randrange(0, len(data), 4096) + random.randrange(40)
        )
        data[at] ^= 1 << random.randrange(8)
    path.write_bytes(data)


_ATOMS = ["y", "F", "(y-F)", "(y-F)", "y*F", "0", "1", "2", "0.5", "12", "700", "1e60", "1e-60", "e", "pi"]
_FUNCTIONS = "exp ln sqrt abs sign sigmoid tanh cosh sech artanh logit relu sum mean I"
_SHAPES = [
    *(f"(@ {sign} @)" for sign in ("+", "+", "-", "*", "*", "/", "<", "=")),
    *(f"{name}(@)" for name in _FUNCTIONS.split()),
    *("(@)^2", "(@)^2", "(@)^(@)", "-@", "max(@, @)", "log(@, @)", "clip(@, @, @)", "(@ if @ > @ else @)", "(@ if @)"),
]


def formula(random, depth=3):
    """A well-formed formula in y and F, which is seldom a sensible one."""
    if not depth or random.random() < 0.15:
        return random.choice(_ATOMS)
    return re.sub("@", lambda _: formula(random, depth - 1), random.choice(_SHAPES))
