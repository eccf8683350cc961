"""Checks that pip would need no compiler for quizgen or its extras, on each supported system and Python.

    pip install uv && python .ci/wheels.py

Like pip, uv takes the newest release that has either a wheel or source. The check is that each has a wheel.
"""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
SYSTEMS = {
    "Windows, x86-64": "x86_64-pc-windows-msvc",
    "macOS 14, Intel": "x86_64-apple-darwin",
    "macOS 14, Apple silicon": "aarch64-apple-darwin",
    "Linux, x86-64": "x86_64-manylinux_2_28",
    "Linux, Arm": "aarch64-manylinux_2_28",
}
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
WITHOUT_SCAN = {("macOS 14, Intel", "3.14")}  # onnxruntime has no release for it, as docs/installing.md says


def fault(system: str, python: str) -> str:
    """What would fail or be compiled, or nothing."""
    extras = ["pdf", "serve"] + ["scan"] * ((system, python) not in WITHOUT_SCAN)
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--quiet", "--format", "pylock.toml"]
    command += ["--python-platform", SYSTEMS[system], "--python-version", python]
    command += [f"--extra={extra}" for extra in extras]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
    if result.returncode:
        return result.stderr.strip()
    packages = tomllib.loads(result.stdout)["packages"]
    return ", ".join(f"{own['name']} {own['version']} has no wheel" for own in packages if not own.get("wheels"))


if __name__ == "__main__":
    cases = list(product(SYSTEMS, PYTHONS))
    with ThreadPoolExecutor(4) as pool:
        faults = list(pool.map(fault, *zip(*cases)))
    for (system, python), own in zip(cases, faults):
        print(f"{system}, Python {python}: {own or 'wheels for everything'}")
    sys.exit(any(faults))
