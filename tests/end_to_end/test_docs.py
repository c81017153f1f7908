"""The manual's examples run, its links lead somewhere, and its reference is current.

A page's blocks run in order in one scratch folder. One that starts with `# name.yaml` or
`# name.py` is saved as that file. `<!-- not run -->` before a block leaves it out.

`released_examples/` holds the examples of each release's manual. They must keep running, and are
never edited.
"""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(<!-- not run -->\s*)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    return [(language, code) for skip, language, code in blocks if language and not skip]


def pages_with_examples():
    """Today's pages, and the released ones whose examples differ from today's."""
    released = sorted(Path(__file__).with_name("released_examples").rglob("*.md"))
    pages = {tuple(examples(page)): page for page in [*released, *PAGES]}
    return [page for code, page in pages.items() if code]


@pytest.mark.parametrize("page", pages_with_examples(), ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_the_examples_run(page, scratch, cli):
    names = {"__name__": __name__}
    for language, code in examples(page):
        if "import torch" in code:
            pytest.importorskip("torch")
        if file := re.match(r"# (\S+\.(?:yaml|py))\n", code):
            Path(file[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, str(page), "exec"), names)
        elif language in ("sh", "bash"):
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("phonekit "):
                    done = cli(*shlex.split(line, comments=True)[1:])
                    assert done.code == 0, f"{line}\n{done.err}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_the_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            prose = BLOCK.sub("", target.read_text("utf-8")).lower()
            titles = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
            assert heading in [re.sub(r"[^\w\- ]", "", t).replace(" ", "-") for t in titles]


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\(docs/([\w/-]+\.md)\)", (ROOT / "README.md").read_text("utf-8")))
    assert linked == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("name", ["reference", "api"])
def test_the_generated_pages_are_what_the_code_says(name, own_registry):
    written = runpy.run_path(str(ROOT / "tools" / f"write_{name}.py"))[name]()
    assert (ROOT / "docs" / f"{name}.md").read_text("utf-8") == written, "run: make reference"


def test_the_reference_has_every_command_and_no_doctest(own_registry):
    page = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert set(re.findall(r"### `phonekit (.*)`", page)) == set(own_registry.names("command"))
    assert ">>>" not in page


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert re.findall(r"^### (.*)\n+(?:#|\Z)", page, re.MULTILINE) == []
