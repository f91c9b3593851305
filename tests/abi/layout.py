"""The binary interface as a table of facts, and the rules by which it may change.

Run this to renew frozen/VERSION, with its copy of the headers and its layout.txt.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

FROZEN = Path(__file__).resolve().parent / "frozen"
INCLUDE = FROZEN.parents[2] / "include"
VERSION = "PZ_INTERFACE_VERSION"
# Each is passed alone and by pointer, so neither side steps over its end to reach another.
MAY_GROW = {"pz_answer", "pz_game", "pz_grid", "pz_host", "pz_recipe", "pz_shape", "pz_successors"}


@dataclass
class Entry:
    """A node of the compiler's debugging information."""

    tag: str
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)

    @property
    def name(self):
        return self.attributes.get("name", "").rpartition(": ")[2]

    def number(self, attribute):
        return int(self.attributes[attribute], 0)


def output_of(*command, stdin=None):
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def parse_dwarf(dump):
    """Every entry, by its address."""
    entries, path = {}, []
    for line in dump.splitlines():
        if found := re.match(r" <(\d+)><(\w+)>: .*\(DW_TAG_(\w+)\)", line):
            entry = entries[int(found[2], 16)] = Entry(found[3])
            path[int(found[1]) :] = [entry]
            if len(path) > 1:
                path[-2].children.append(entry)
        elif found := re.match(r" +<\w+> +DW_AT_(\w+) *: (.*)", line):
            path[-1].attributes[found[1]] = found[2].strip()
    return entries


def type_of(entry, entries):
    target = entry.attributes.get("type")
    spelt = spell(entries[int(target.strip("<>"), 16)], entries) if target else "void"
    return spelt.replace("__va_list_tag *", "va_list")  # as x86-64 passes it


def spell(entry, entries):
    """A type, read from right to left. The names of parameters are no part of it."""
    if entry.tag in ("subroutine_type", "subprogram"):
        parameters = [
            type_of(child, entries) if child.tag == "formal_parameter" else "..."
            for child in entry.children
            if "parameter" in child.tag
        ]
        return f"{type_of(entry, entries)} ({', '.join(parameters)})"
    if entry.tag == "array_type":
        return f"{type_of(entry, entries)} [{entry.children[0].number('upper_bound') + 1}]"
    qualifier = {"pointer_type": "*", "const_type": "const"}.get(entry.tag)
    if qualifier:
        return f"{type_of(entry, entries)} {qualifier}"
    return entry.name


def facts_of(entry, entries):
    if entry.tag == "structure_type" and "byte_size" in entry.attributes:
        yield entry.name, f"{entry.number('byte_size')} bytes"
        for member in entry.children:
            offset = member.number("data_member_location")
            yield f"{entry.name}.{member.name}", f"{offset}: {type_of(member, entries)}"
    elif entry.tag == "enumeration_type":
        yield entry.name, f"{entry.number('byte_size')} bytes"
        for value in entry.children:
            yield f"{entry.name}.{value.name}", str(value.number("const_value"))
    elif entry.tag == "subprogram":
        yield entry.name, spell(entry, entries)
    elif entry.tag == "typedef" and type_of(entry, entries) != entry.name:
        yield entry.name, type_of(entry, entries)


def headers_in(include):
    return sorted(str(path.relative_to(include)) for path in include.glob("puzzle/**/*.h"))


def measure(include):
    """Every size, offset, type and constant that the headers under `include` define."""
    source = "".join(f"#include <{header}>\n" for header in headers_in(include))
    gcc = ["gcc", "-std=c11", f"-I{include}", "-xc", "-"]
    with tempfile.NamedTemporaryFile() as binary:
        keep_all = ["-fno-eliminate-unused-debug-types", "-fkeep-inline-functions"]
        output_of(*gcc, "-g", *keep_all, "-c", "-o", binary.name, stdin=source)
        entries = parse_dwarf(output_of("readelf", "--debug-dump=info", binary.name))
    ours = [entry for entry in entries.values() if entry.name.startswith("pz_")]
    facts = {key: value for entry in ours for key, value in facts_of(entry, entries)}
    macros = output_of(*gcc, "-E", "-dM", stdin=source)
    return facts | dict(re.findall(r"^#define (PZ_\S+) (.*)", macros, re.MULTILINE))


def read_record(folder):
    return dict(line.split(" = ", 1) for line in (folder / "layout.txt").read_text().splitlines())


def first_number(fact):
    return int(re.match(r"\d+", fact)[0])


def objections(old, new):
    """Why plugins that were built by the facts `old` could fail in an engine built by `new`, or
    the other way round with no message."""
    version_rose = int(new[VERSION]) > int(old[VERSION])
    for key, fact in old.items():
        if key not in new:
            yield f"{key} is gone"
        elif new[key] != fact and not (version_rose and key in {VERSION, *MAY_GROW}):
            yield f"{key} was {fact}, and is {new[key]}"
    for key in sorted(new.keys() - old.keys()):
        owner, _, member = key.partition(".")
        is_field = ":" in new[key]
        if not member or owner not in old:
            continue
        if is_field and owner not in MAY_GROW:
            yield f"{key} is new in a struct that cannot grow"
        elif is_field and first_number(new[key]) < first_number(old[owner]):
            yield f"{key} lies in padding, where an old plugin may leave anything"
        elif not version_rose:
            yield f"{key} is new, so {VERSION} must rise"


def renew(include=INCLUDE, frozen=FROZEN):
    """Returns the objections, and writes only if there are none."""
    facts = measure(include)
    found = [each for old in frozen.iterdir() for each in objections(read_record(old), facts)]
    if not found:
        folder = frozen / facts[VERSION]
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(include / "puzzle", folder / "puzzle")
        (folder / "layout.txt").write_text("".join(f"{k} = {facts[k]}\n" for k in sorted(facts)))
    return found


if __name__ == "__main__":
    sys.exit("\n".join(renew()) or None)
