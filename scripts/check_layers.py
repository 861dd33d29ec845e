#!/usr/bin/env python3
"""Checks that the source uses itself one way only.

    scripts/check_layers.py

A module may use only those in the rows above it in the table of docs/architecture.md, and no files
may import each other in a circle. Tests are left out. A name counts against the file that defines it,
not one that only passes it on.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src"
# A `use` declaration: its visibility, and its tree of paths.
USE = re.compile(r"^\s*(pub(?:\(.*?\))? )?use ([^;]*);", re.MULTILINE)

# A path from the crate's root, such as ("search", "node", "Node").
Name = tuple[str, ...]


@dataclass
class Module:
    """One file, with the full names of what it imports."""

    imports: list[Name] = field(default_factory=list)
    re_exports: dict[str, Name] = field(default_factory=dict)


def leaves(tree: str) -> Iterator[tuple[Name, str]]:
    """The paths in a `use` tree such as `a::{b, c::d as e}`, each with the name that it binds."""
    prefixes: list[Name] = [()]
    for text, end in re.findall(r"([^{},]*)([{},]|$)", tree):
        written, _, alias = text.partition(" as ")
        path = prefixes[-1] + tuple(word for word in re.findall(r"\w+", written) if word != "self")
        if end == "{":
            prefixes.append(path)
        elif written.strip():
            yield path, alias.strip() or path[-1]
        if end == "}":
            prefixes.pop()


def absolute(path: Name, home: Name) -> Name:
    if path[0] == "crate":
        return path[1:]
    return absolute(path[1:] or ("",), home[:-1]) if path[0] == "super" else home + path


def read_module(file: Path, home: Name, known: set[Name]) -> Module:
    code = re.sub(r"//.*", "", file.read_text(encoding="utf-8"))
    code = re.sub(r"#\[cfg\(.*test.*\)\]\s*mod \w+ \{.*", "", code, flags=re.DOTALL)
    body, module = re.sub(USE, "", code), Module()
    bound: dict[str, Name] = {path[-1]: path[-1:] for path in known if path and path[:-1] == home}
    for visibility, tree in re.findall(USE, code):
        for path, name in leaves(tree):
            if path[0] in ("crate", "super") or home + path[:1] in known:
                bound[name] = path
                if visibility:
                    module.re_exports[name] = absolute(path, home)
                # A trait is used without being named.
                if not visibility and absolute(path, home) not in known:
                    module.imports.append(absolute(path, home))
    body = re.sub(r"mod \w+;|pub\(.*?\)", "", body)
    for first, rest in re.findall(r"(?<![\w:.])(\w+)((?:::\w+)*)", body):
        start = (first,) if first in ("crate", "super") else bound.get(first)
        if start and (rest or absolute(start, home) not in known):
            module.imports.append(absolute(start + tuple(rest.split("::")[1:]), home))
    return module


def read_modules() -> dict[Name, Module]:
    paths = {file: file.relative_to(SOURCE).with_suffix("") for file in SOURCE.rglob("*.rs")}
    files = {
        tuple(part for part in path.parts if part != "mod"): file for file, path in paths.items()
    }
    files[()] = files.pop(("lib",))
    return {
        home: read_module(file, home, set(files))
        for home, file in files.items()
        if not {"tests", "testing", "fuzzing", "main"} & set(home)
    }


def definer(name: Name, modules: dict[Name, Module]) -> Name:
    """The module that defines a name."""
    length = max(length for length in range(len(name) + 1) if name[:length] in modules)
    home, rest = name[:length], name[length:]
    if rest and (source := modules[home].re_exports.get(rest[0])):
        return definer(source + rest[1:], modules)
    return home


def documented_rows() -> dict[Name, int]:
    """The row of each module that the table of modules names."""
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = text.split("## Modules")[1].split("\n## ")[0]
    return {
        tuple(name.split("/")): row
        for row, cell in enumerate(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE))
        for name in re.findall(r"`([\w/]+)`", cell)
    }


def faults(uses: dict[Name, set[Name]]) -> Iterator[str]:
    rows = documented_rows()
    layers = {home: next((it for it in rows if home[: len(it)] == it), None) for home in uses}
    for home, used in uses.items():
        if (layer := layers[home]) is None:
            if used:
                yield f"{'::'.join(home)} is not in the table of modules"
            continue
        for other in used:
            if (above := layers[other]) and above != layer and rows[above] >= rows[layer]:
                yield f"{'::'.join(home)} uses {'::'.join(other)}, which is not above it"
    while True:
        try:
            return graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            circle: list[Name] = error.args[1][::-1]
            yield "a circle: " + " uses ".join("::".join(home) for home in circle)
            uses[circle[0]].remove(circle[1])


def main() -> int:
    modules = read_modules()
    uses = {
        home: {definer(name, modules) for name in module.imports} - {home}
        for home, module in modules.items()
    }
    found = list(faults(uses))
    print("\n".join(found) or f"{len(modules)} files use each other one way")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
