"""Where the shipped banks and layouts are: inside the package when installed, beside it in a checkout.
And whether an extra is installed."""

from importlib.util import find_spec
from pathlib import Path

from quizgen.errors import InputError

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "banks").is_dir() else _PACKAGE.parent

BANKS = _ROOT / "banks"
LAYOUTS = _ROOT / "templates"


def require_modules(modules: tuple[str, ...], extra: str, purpose: str) -> None:
    """Without importing them. quizgen is installed from a checkout, not by name from an index."""
    if not all(map(find_spec, modules)):
        mend = f'Install it with: pip install ".[{extra}]" (in the quizgen checkout)'
        raise InputError(f"{purpose} needs the {extra} extra", mend)
