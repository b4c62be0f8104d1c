"""Reads a page of the manual into its steps, links and anchors. tests/docs/README.md has the conventions."""

import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass

from markdown_it import MarkdownIt
from program import ROOT

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]

# Inline code is a command if it gives arguments to one of these, or starts with a program of the project.
PROGRAMS = re.compile(
    r"pqvp(-\w+)?|cmake|ctest|cpack|ninja|make|python3|pytest(-3)?|pip|sqlite3|git|man|sudo|apt(-get)?|dpkg(-\w+)?"
    r"|sbatch|riscv64-\S+|qemu-\S+|gdb-multiarch|\./\S+"
)
ASSIGNMENTS = re.compile(r"^(\w+=\S* +)+")
PLACEHOLDER = re.compile(r"(?<![\w$/.{-])[A-Z]+(?![\w=])|[ ]\[[-\w]")
FILE_NAME = re.compile(r"(?:/\*|//|#|--) (\S+\.\w+)(?: \*/)?\n")


@dataclass
class Command:
    line: int
    text: str
    output: str | None = None

    @property
    def status(self):
        stated = re.search(r"# exits (\d+)\b.*$", self.text)
        return int(stated[1]) if stated else 0

    @property
    def words(self):
        """The text on one line, without its comment."""
        return " ".join(re.sub(r"\s#\s.*|\\\n", " ", self.text).split())


@dataclass
class Synopsis:
    """A command's name alone, or its form with placeholders."""

    line: int
    text: str


@dataclass
class Listing:
    line: int
    language: str
    text: str

    @property
    def name(self):
        named = FILE_NAME.match(self.text)
        return named[1] if named else None


def is_whole(text):
    if text.endswith("\\\n"):
        return False
    # An open here-document draws only a warning.
    return not subprocess.run(["bash", "-n"], input=text, capture_output=True, text=True).stderr


def shell_commands(first_line, text, prompt=""):
    """The commands of a block. With a prompt, the lines after each are its output."""
    lines, commands = enumerate(text.splitlines(keepends=True), first_line), []
    for number, line in lines:
        if prompt and not line.startswith(prompt):
            assert commands, f"line {number}: output before any command"
            commands[-1].output += line
        elif line.strip() and not line.startswith("#"):
            command = line.removeprefix(prompt)
            while not is_whole(command):
                following = next(lines, None)
                assert following, f"line {number}: the command does not end"
                command += following[1]
            commands.append(Command(number, command.strip(), "" if prompt else None))
    return commands


def inline_steps(line, text):
    first, *arguments = ASSIGNMENTS.sub("", text).split() or [""]
    in_source = "/" in first and (ROOT / first).is_file() and os.access(ROOT / first, os.X_OK)
    in_build = re.fullmatch(r"build/(bin|tests)/[\w/-]+", first)
    if not (in_source or in_build or PROGRAMS.fullmatch(first) and arguments):
        return []
    name_alone = first == "pqvp" and len(arguments) == 1 and not arguments[0].startswith("-")
    unquoted = re.sub(r"'[^']*'", "", text)
    return [Synopsis(line, text) if name_alone or PLACEHOLDER.search(unquoted) else Command(line, text)]


def fenced_steps(line, language, text):
    assert language, f"line {line}: the block names no language"
    if language in ("sh", "bash", "shell"):
        return shell_commands(line + 1, text)
    if language == "console":
        return shell_commands(line + 1, text, prompt="$ ")
    if language == "text":
        rows = enumerate(re.sub(r"\n +(?=[-\[(])", " ", text).splitlines(), line + 1)
        return [step for number, row in rows for step in inline_steps(number, row)]
    return [Listing(line, language, text)]


class Page:
    def __init__(self, name, text=None):
        self.name, self.path = name, ROOT / name
        self.steps, self.links, self.spans, self.anchors = [], [], [], set()
        headings, line = Counter(), 1
        tokens = MarkdownIt("commonmark").enable("table").parse(text or self.path.read_text())
        for before, token in zip([None, *tokens], tokens, strict=False):
            line = token.map[0] + 1 if token.map else line
            if token.type in ("fence", "code_block"):
                self.steps += fenced_steps(line, token.info.strip(), token.content)
            for child in token.children or []:
                if child.type == "code_inline":
                    self.spans.append(child.content)
                    self.steps += inline_steps(line, child.content)
                elif child.type in ("link_open", "image"):
                    self.links.append(child.attrGet("href") or child.attrGet("src"))
            if before and before.type == "heading_open":
                title = "".join(child.content for child in token.children)
                slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")  # As GitHub makes it.
                self.anchors.add(f"{slug}-{headings[slug]}" if headings[slug] else slug)
                headings[slug] += 1

    @property
    def commands(self):
        return [step for step in self.steps if isinstance(step, Command)]
