"""Writing a group of files all or nothing, so that a kill, a full disk or a locked file loses no earlier work."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from quizgen.errors import InputError

_PREFIX = ".quizgen-"
_JOURNAL = "journal"
_ABANDONED_AFTER = 3600  # seconds; a younger staging folder may belong to a command that is still running


class Stage:
    """Files on their way into a folder."""

    def __init__(self, root: Path) -> None:
        self._new = os.path.join(root, "new")
        self._folders: set[str] = set()
        self.names: dict[str, None] = {}  # what is moved into place, in order
        self._whole: set[str] = set()
        os.mkdir(self._new)

    def replace_folder(self, name: str) -> None:
        """Swap in this folder as a whole. If nothing is written to it, the old one goes."""
        self._whole.add(name)
        self.names[name] = None

    def remove(self, name: str) -> None:
        self.names[name] = None

    def write(self, name: str, content: str | bytes) -> None:
        folder = name.rpartition("/")[0]
        if folder not in self._folders:
            os.makedirs(os.path.join(self._new, folder), exist_ok=True)
            self._folders.add(folder)
        with open(f"{self._new}/{name}", "wb") as file:
            file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        self.include([name])

    def include(self, names: Iterable[str]) -> None:
        """Count in files that a worker process wrote here."""
        self.names.update((name, None) for name in names if name.rpartition("/")[0] not in self._whole)

    def path(self, name: str) -> Path:
        return Path(self._new, name)


@contextmanager
def staged(folder: Path) -> Iterator[Stage]:
    """Nothing in the folder changes until the block ends well. A folder that does not exist appears whole."""
    root = None
    try:
        fresh = not folder.exists()
        home = folder.parent if fresh else folder
        home.mkdir(parents=True, exist_ok=True)
        recover(home)
        root = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=home))
        stage = Stage(root)
        yield stage
        if fresh:
            os.rename(root / "new", folder)
        else:
            _commit(root, folder, list(stage.names))
    except OSError as error:
        names = [Path(name) for name in (error.filename2, error.filename) if isinstance(name, str | Path)]
        at = next((name for name in names if _PREFIX not in str(name)), folder)
        mend = (
            "Close it if it is open in another program, and check the permissions and the free space. "
            "Nothing was changed."
        )
        raise InputError(f"cannot be written: {error.strerror}", mend, at) from None
    finally:
        if root and not (root / _JOURNAL).exists():
            shutil.rmtree(root, ignore_errors=True)


def _commit(root: Path, folder: Path, names: list[str]) -> None:
    # Copies come first, while a full disk can still do no harm.
    for name in names:
        (root / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        if (folder / name).is_file():
            shutil.copy2(folder / name, root / "old" / name)
    added = {name for name in names if not (folder / name).exists()}
    (root / "draft").write_text("\n".join(f"{'+' if name in added else '='}{name}" for name in names), encoding="utf-8")
    os.replace(root / "draft", root / _JOURNAL)
    try:
        for name in names:
            new, target = root / "new" / name, folder / name
            if target.is_dir() and not new.is_file():
                os.rename(target, root / "old" / name)
            if new.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                os.replace(new, target)
            else:
                target.unlink(missing_ok=True)
    except BaseException:
        _roll_back(root, folder)
        raise
    (root / _JOURNAL).unlink()


def _roll_back(root: Path, folder: Path) -> None:
    for line in (root / _JOURNAL).read_text(encoding="utf-8").splitlines():
        name = line[1:]
        old, target = root / "old" / name, folder / name
        untouched = old.is_file() and target.exists() and (root / "new" / name).exists()
        if untouched or not (line[0] == "+" or old.exists()) or ".." in Path(name).parts or Path(name).is_absolute():
            continue
        if target.is_dir():
            shutil.rmtree(target)
        if old.exists():
            with suppress(PermissionError):  # a locked file was not changed either
                os.replace(old, target)
        elif target.exists():
            target.unlink()
    (root / _JOURNAL).unlink()


def recover(folder: Path) -> None:
    """Undo what a killed command left half done."""
    for root in folder.glob(f"{_PREFIX}*"):
        if hasattr(os, "getuid") and root.lstat().st_uid != os.getuid():
            continue  # in a shared folder, another user's journal must not steer this one
        interrupted = (root / _JOURNAL).exists()
        if interrupted:
            _roll_back(root, folder)
        if interrupted or time.time() - root.stat().st_mtime > _ABANDONED_AFTER:
            shutil.rmtree(root, ignore_errors=True)


def write_file(path: Path, content: str | bytes) -> None:
    with staged(path.parent) as stage:
        stage.write(path.name, content)
