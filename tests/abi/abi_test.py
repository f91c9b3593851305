"""The installed headers: each stands alone, and none changes so that an old plugin would break."""

import shutil
import struct
import unittest

import layout
from harness import SOURCE, engine, records, run, scratch_file, scratch_folder, without_sanitizer

INCLUDE = SOURCE / "include"
VERSIONS = sorted(layout.FROZEN.iterdir())
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]

on_64_bits = unittest.skipUnless(struct.calcsize("P") == 8, "the records are of 64-bit machines")


def build(source, include, *flags, compiler="gcc"):
    plugin = scratch_folder() / "plugin.so"
    run(compiler, "-shared", "-fPIC", f"-I{include}", *flags, "-o", plugin, source)
    return f"--game={plugin}"


def headers_with(*edits):
    """A copy of the headers. An edit is a header's name, some old text and the new."""
    include = scratch_folder()
    shutil.copytree(INCLUDE / "puzzle", include / "puzzle", copy_function=shutil.copyfile)
    for name, old, new in edits:
        header = include / "puzzle" / name
        assert header.read_text().count(old) == 1, old
        header.write_text(header.read_text().replace(old, new))
    return include


def new_member(header, owner, declaration="uint64_t added;"):
    return header, f"}} {owner};", f"{declaration} }} {owner};"


NOW = max(int(folder.name) for folder in VERSIONS)
NEXT_VERSION = "game.h", f"{layout.VERSION} {NOW}", f"{layout.VERSION} {NOW + 1}"


@without_sanitizer
class Headers(unittest.TestCase):
    def test_each_compiles_alone(self):
        headers = layout.headers_in(INCLUDE)
        self.assertGreater(len(headers), 15)
        users = [scratch_file(f"#include <{name}>\n#include <{name}>\n") for name in headers]
        for language, standard in ("c", "c99"), ("c", "c11"), ("c++", "c++17"):
            flags = [f"-x{language}", f"-std={standard}", *STRICT, f"-I{INCLUDE}"]
            run("gcc", "-fsyntax-only", *flags, *users)

    def test_a_plugin_may_be_cplusplus(self):
        source = scratch_file(
            """#include <puzzle/game.h>
            struct pz_level { char end; };
            static constexpr pz_game make() {
                pz_game game{};
                game.version = PZ_INTERFACE_VERSION;
                game.name = "count";
                game.move_letters = "+";
                game.read = [](pz_host *host) {
                    auto level = static_cast<pz_level *>(pz_alloc(host, 1, sizeof(pz_level)));
                    level->end = char(pz_read_integer(host, "the end", 0, 9));
                    return level;
                };
                game.shape = [](auto, auto out) { out->state_size = out->max_successors = 1; };
                game.initial = [](auto, auto) {};
                game.is_goal = [](auto level, auto state) { return *(char *)state == level->end; };
                game.successors = [](auto, auto state, auto out) {
                    ++*static_cast<char *>(pz_emit_copy(out, state, 0, 1));
                };
                return game;
            }
            PZ_GAME = make();""",
            "count.cpp",
        )
        game = build(source, INCLUDE, "-std=c++17", "-fvisibility=hidden", *STRICT, compiler="g++")
        self.assertEqual(engine(game, stdin="3").out, "Case 1: 3\n+++\n")
        self.assertIn("must be from 0 to 9", engine(game, stdin="10", code=2).err)


@without_sanitizer
@on_64_bits
class Layout(unittest.TestCase):
    facts = None

    @classmethod
    def setUpClass(cls):
        cls.facts = layout.measure(INCLUDE)

    def objections(self, *edits):
        return "\n".join(layout.objections(self.facts, layout.measure(headers_with(*edits))))

    def test_it_suits_the_plugins_of_every_version(self):
        for folder in VERSIONS:
            self.assertEqual(list(layout.objections(layout.read_record(folder), self.facts)), [])

    def test_all_of_it_is_on_record(self):
        record = layout.read_record(layout.FROZEN / self.facts[layout.VERSION])
        self.assertEqual(record, self.facts, "run python3 tests/abi/layout.py")
        self.assertEqual(record["pz_step.move"], "8: pz_move")

    def test_each_frozen_copy_is_what_its_record_says(self):
        for folder in VERSIONS:
            self.assertEqual(layout.measure(folder), layout.read_record(folder))

    def test_a_change_that_breaks_plugins_is_seen(self):
        for words, edit in {
            "pz_game.traits was 4": ("game.h", "uint32_t traits; ", "uint64_t traits; "),
            "pz_game.dispose was": ("game.h", "(*dispose)(pz_level *level", "(*dispose)(int level"),
            "pz_game.summary is gone": ("game.h", "*summary;", "*about;"),
            "PZ_MOVE_NAME_SIZE was 32": ("game.h", "NAME_SIZE 32", "NAME_SIZE 64"),
            "PZ_TIES_FIRST was 1": ("game.h", "FIRST = 1 << 0", "FIRST = 1 << 9"),
            "pz_option.added is new in a struct that cannot": new_member("option.h", "pz_option"),
            "pz_ranking.added is new in a struct": new_member("ext/ranking.h", "pz_ranking"),
            "pz_shape.added lies in padding": new_member("game.h", "pz_shape", "bool added;"),
        }.items():
            self.assertIn(words, self.objections(edit, NEXT_VERSION))

    def test_growth_takes_a_new_version(self):
        kind = "option.h", "} pz_option_kind;", ", PZ_OPTION_ADDED } pz_option_kind;"
        for edit in new_member("game.h", "pz_game"), kind:
            self.assertIn("must rise", self.objections(edit))
            self.assertEqual(self.objections(edit, NEXT_VERSION), "")

    def test_renewing_keeps_earlier_versions_and_refuses_a_break(self):
        frozen = scratch_folder()
        self.assertEqual(layout.renew(INCLUDE, frozen), [])
        self.assertTrue(layout.renew(headers_with(new_member("game.h", "pz_step")), frozen))
        grown = headers_with(new_member("game.h", "pz_game"), NEXT_VERSION)
        self.assertEqual(layout.renew(grown, frozen), [])
        self.assertEqual(layout.read_record(frozen / str(NOW)), self.facts)
        self.assertIn("pz_game.added", layout.read_record(frozen / str(NOW + 1)))


class OtherVersions(unittest.TestCase):
    def test_plugins_from_frozen_headers_keep_every_promise(self):
        for folder in VERSIONS:
            track = build(SOURCE / "tests/check/track.c", folder)
            tosses = build(SOURCE / "tests/check/tosses.c", folder)
            self.assertEqual(len(records("check", track, "-", stdin="12 2")[0]["passed"]), 14)
            self.assertIn("chance", records("check", tosses, "-", stdin="2")[0]["passed"])
            self.assertEqual(records(track, stdin="12 2")[0]["cost"], 6)
            flood = build(SOURCE / "plugins/examples/flood/flood.c", folder)
            self.assertEqual(engine(flood, stdin="RG\nGB\n").out, "Case 1: 2\nGB\n")

    @without_sanitizer
    def test_a_plugin_from_later_headers_is_refused(self):
        later = headers_with(new_member("game.h", "pz_game"), NEXT_VERSION)
        refusal = engine(build(SOURCE / "plugins/examples/flood/flood.c", later), code=4).err
        self.assertIn(f"built for a newer engine: it has interface version {NOW + 1}", refusal)
        self.assertIn("upgrade the engine or rebuild the plugin", refusal)
