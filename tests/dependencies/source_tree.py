"""What each source file includes and what each CMake target links."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

PRODUCT = ("models", "traces", "platform", "sw")
SOURCE_SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".S"}

# A quote after a letter or a digit separates digits, as in 0x8000'0000.
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])+'""", re.DOTALL
)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)', re.MULTILINE)


@dataclass(frozen=True)
class Node:
    """A file or a target, with the directory that has or defines it. What comes from elsewhere has none."""

    name: str
    directory: str | None = None

    def is_in(self, *folders: str) -> bool:
        return self.directory is not None and f"{self.directory}/".startswith(tuple(f"{f}/" for f in folders))

    @property
    def folder(self) -> str | None:
        """Such as "models/pim", for whatever lies in or below it."""
        return self.directory and "/".join(self.directory.split("/")[:2])


Graph = dict[Node, list[Node]]


def without_comments(text: str) -> str:
    return COMMENT_OR_LITERAL.sub(lambda match: " " if match[0].startswith("/") else match[0], text)


def code_of(path: Path) -> str:
    """The text without comments and literals."""
    return COMMENT_OR_LITERAL.sub(" ", path.read_text(encoding="utf-8"))


def file_node(root: Path, file: Path) -> Node:
    name = os.path.relpath(file, root)
    return Node(name, os.path.dirname(name))


def resolve(root: Path, source: Path, delimiter: str, name: str) -> Node:
    for folder in [source.parent, root] if delimiter == '"' else [root]:
        if (folder / name).is_file():
            return file_node(root, folder / name)
    return Node(f"<{name}>")


def include_graph(root: Path) -> Graph:
    """Every #include counts, whatever #if it stands under."""
    graph: Graph = {}
    for source in sorted(path for top in PRODUCT for path in (root / top).rglob("*")):
        if source.suffix in SOURCE_SUFFIXES:
            includes = INCLUDE.findall(without_comments(source.read_text(encoding="utf-8")))
            graph[file_node(root, source)] = [resolve(root, source, *include) for include in includes]
    return graph


def link_graph(listing: Path) -> Graph:
    """Reads what LinkGraph.cmake wrote."""
    rows = [line.split("\t") for line in listing.read_text(encoding="utf-8").splitlines()]
    targets = {name: Node(name, folder) for name, folder, *_ in rows}
    return {
        targets[name]: [targets.get(other, Node(other)) for other in dict.fromkeys(linked)]
        for name, _, *linked in rows
        if targets[name].is_in(*PRODUCT)
    }


def chains_from(graph: Graph, starts: Iterable[Node]) -> Iterator[list[Node]]:
    """One shortest way to each node that `starts` lead to, themselves included."""
    pending = deque([start] for start in starts)
    seen = {chain[0] for chain in pending}
    while pending:
        chain = pending.popleft()
        yield chain
        for node in graph.get(chain[-1], []):
            if node not in seen:
                seen.add(node)
                pending.append([*chain, node])
