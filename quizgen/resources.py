"""Where the shipped banks and layouts are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "banks").is_dir() else _PACKAGE.parent

BANKS = _ROOT / "banks"
LAYOUTS = _ROOT / "templates"
