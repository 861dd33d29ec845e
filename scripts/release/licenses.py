#!/usr/bin/env python3
"""Writes the licence texts of all crates that a build links, which must go with its binaries.

    scripts/release/licenses.py CRATE_FOLDER TARGET OUT

A text that several crates share is written once. A crate without a licence is an error.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

LICENSE_NAME = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 100
PREFACE = """outflank contains Rust's standard library (MIT OR Apache-2.0) and the crates below.
Their licence texts follow the list. A crate that ships no text is under the standard text of the
licence that it names, with the copyright of its authors.
"""


def cargo(folder: str, *arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--all-features"]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


def license_files(crate: Path) -> list[Path]:
    """Those at the top of a crate, or in a folder such as `LICENSES`."""
    named = [path for path in crate.iterdir() if LICENSE_NAME.match(path.name)]
    return sorted(file for path in named for file in [path, *path.rglob("*")] if file.is_file())


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    folder, target, out = sys.argv[1:]
    # `cargo metadata` also lists crates that only tests and build scripts use.
    tree = cargo(folder, "tree", "--target", target, "--edges", "normal", "--prefix", "none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = cargo(folder, "metadata", "--format-version", "1", "--filter-platform", target)
    lines = [PREFACE]
    users: dict[str, list[str]] = {}
    for crate in json.loads(metadata)["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        # Our own crates have no source.
        if name not in linked or crate["source"] is None:
            continue
        files = license_files(Path(crate["manifest_path"]).parent)
        if not files and not crate["license"]:
            sys.exit(f"{name} has no licence")
        authors = ", ".join(crate["authors"]) or f"the authors of {crate['repository']}"
        lines.append(f"{name} ({crate['license'] or 'see its text'}), by {authors}")
        for file in files:
            text = file.read_text(encoding="utf-8", errors="replace").strip()
            users.setdefault(text, []).append(f"{name}: {file.name}")
    for text, names in users.items():
        lines += ["", RULE, *names, RULE, "", text]
    Path(out).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
