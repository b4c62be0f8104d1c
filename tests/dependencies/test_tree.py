"""pqvp's own includes and links keep the rules."""

import os
from pathlib import Path

from rules import SHARED_WITH_FIRMWARE, firmware_uses, violations
from source_tree import include_graph, link_graph

ROOT = Path(__file__).resolve().parents[2]
INCLUDES = include_graph(ROOT)
LINKS = link_graph(Path(os.environ.get("PQVP_LINK_GRAPH", ROOT / "build/tests/dependencies/links.tsv")))


def test_dependencies_run_one_way():
    found = violations(ROOT, INCLUDES, LINKS)
    assert not found, "\n".join(found)


def test_every_exception_is_still_needed():
    # This also fails if either graph comes out empty.
    used = {(folder, chain[-1].name) for folder, chain in firmware_uses(INCLUDES | LINKS)}
    assert used >= {(folder, name) for folder, names in SHARED_WITH_FIRMWARE.items() for name in names}
