#!/usr/bin/env python3
"""Sets up `.venv` with the pinned dependencies, then runs one job in it.

python3 run.py demo [OPTIONS]    preview the demo site (options of `agentic-site serve`)
python3 run.py test [OPTIONS]    run the tests (options of pytest)
python3 run.py lint              run ruff and mypy
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
WITH_TOOLS = ".[dev]"
JOBS = {
    "demo": [["agentic_mkdocs_plugin", "serve"]],
    "test": [["pytest", "--numprocesses", "auto"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]],
}


def install(package: str) -> None:
    inputs = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp, wanted = VENV / "installed", hashlib.sha256(inputs + bytes(ROOT)).hexdigest()
    if stamp.is_file() and stamp.read_text() in (wanted + package, wanted + WITH_TOOLS):
        return
    print("Installing the dependencies into .venv …", file=sys.stderr)
    if not stamp.is_file():  # Else it exists, and may be in use.
        venv.create(VENV, with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--constraint", "requirements.txt", "--editable", package], cwd=ROOT, check=True)
    stamp.write_text(wanted + package)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This project needs Python 3.11 or newer.")
    if len(sys.argv) < 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    try:
        install("." if sys.argv[1] == "demo" else WITH_TOOLS)
        for job in JOBS[sys.argv[1]]:
            subprocess.run([str(PYTHON), "-m", *job, *sys.argv[2:]], cwd=ROOT, check=True)
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
