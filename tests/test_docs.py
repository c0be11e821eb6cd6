import re
from pathlib import Path

REPO = Path(__file__).parents[1]
PARTS = ("shared", "inference_service", "dashboard", "edge_node", "knobnet")


def test_each_constant_in_the_table_of_limits_is_defined():
    files = [path for part in PARTS for pattern in ("*.py", "*.js") for path in (REPO / part).rglob(pattern)]
    source = "\n".join(path.read_text("utf-8") for path in files)
    assignments = re.findall(r"^(?:export )?(?:const )?([A-Z_][A-Z_, ]*) =", source, re.MULTILINE)
    defined = {name for names in assignments for name in names.split(", ")}
    listed = re.findall(r"`(?:\w+\.)?([A-Z_]{4,})`", (REPO / "docs/limits.md").read_text("utf-8"))
    assert len(listed) > 50
    assert set(listed) <= defined


def test_each_link_between_the_docs_leads_to_a_file():
    for page in (REPO / "README.md", *REPO.glob("docs/*.md")):
        prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
