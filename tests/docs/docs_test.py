"""The docs against the program.

A block marked `sh` must run. In one marked `console`, each line after "$ " must print what follows
it, where "..." stands for any lines. The commands of a page share a folder, and run in order.
"""

import os
import re
import shutil
import unittest

from harness import BUILD, SOURCE, engine, records, run, scratch_folder, without_sanitizer

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
# It needs an installed package, and has a test of its own.
RUN_ELSEWHERE = {"plugin-guide.md"}
MPI_VARIABLES = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_pml": "ob1",
}


def blocks(page, kinds):
    return re.findall(rf"^```({kinds})\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def examples(page):
    """Each command, with the output that the page shows or None."""
    for kind, text in blocks(page, "sh|console"):
        lines = text.replace("\\\n", " ")
        if kind == "sh":
            yield from ((line, None) for line in lines.splitlines())
        else:
            yield from re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", lines, re.MULTILINE)


def pattern_of(shown):
    return "".join(
        r"(.*\n)*" if line == "..." else re.escape(line + "\n") for line in shown.splitlines()
    )


def can_run(command):
    if command.startswith("mpirun"):
        return shutil.which("mpirun") and (BUILD / "modules/.libs/network.so").exists()
    return not command.startswith(("./dev test", "./dev bench", "engine play"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@without_sanitizer
class Docs(unittest.TestCase):
    def test_every_command_does_what_its_page_shows(self):
        env = {"PATH": f"{BUILD}/bin:{os.environ['PATH']}", **MPI_VARIABLES}
        ran = 0
        for page in (page for page in PAGES if page.name not in RUN_ELSEWHERE):
            folder = scratch_folder()
            for name in ["plugins", "tests"]:
                (folder / name).symlink_to(SOURCE / name)
            for command, shown in filter(lambda example: can_run(example[0]), examples(page)):
                with self.subTest(page=page.name, command=command):
                    line = command.replace("./dev run", "engine")
                    result = run(
                        "sh", "-c", line, cwd=folder, env=env, code=0 if shown is None else None
                    )
                    if shown is not None:
                        self.assertRegex(result.out, rf"\A{pattern_of(shown)}\Z")
                    ran += 1
        self.assertGreater(ran, 25)

    def test_every_config_is_accepted(self):
        configs = [text for page in PAGES for _, text in blocks(page, "ini")]
        self.assertTrue(configs)
        for text in configs:
            engine("list", "strategies", "--config=/dev/stdin", stdin=text)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(
                r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()
            ):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    self.assertIn(anchor, anchors(target), page.name)

    def test_every_page_is_in_the_readme_and_every_option_on_a_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"docs/{page.name}", PAGES[0].read_text())
        text = "".join(page.read_text() for page in PAGES)
        for option in records("list", "options"):
            self.assertRegex(text, rf"[`.]{option['name'].split('.')[1]}\b", option["name"])
