"""Where the shipped banks and layouts are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "banks").is_dir() else _PACKAGE.parent

BANKS = _ROOT / "banks"
LAYOUTS = _ROOT / "templates"


def install_command(extra: str) -> str:
    """How to add an extra. quizgen is installed from a checkout, not by name from an index."""
    return f'pip install ".[{extra}]" (in the quizgen checkout)'
