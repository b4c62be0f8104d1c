"""Every command's help has an example that runs, and the manual page says what the help says."""

import os
import re
import shutil
import subprocess

import pytest
from firmware import build_firmware
from kat import generated_text
from program import PROGRAM, ROOT, pqvp

COMMANDS = sorted(path.stem for path in (ROOT / "platform/cli/commands").glob("*.cpp"))
MANUAL = PROGRAM.parents[1] / "share/man/man1/pqvp.1"


def words_of(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The files that the examples name."""
    folder = tmp_path_factory.mktemp("inputs")
    build_firmware(PROGRAM, "int main(void) { return 0; }", folder).rename(folder / "firmware.elf")
    (folder / "mlkem768.rsp").write_text(generated_text("mlkem768"))
    pqvp("kat", "mlkem768", folder / "mlkem768.rsp", "--engine", "pim", out=folder / "results")
    for name in "before", "after":
        shutil.copytree(folder / "results", folder / name)
    return folder


@pytest.fixture(scope="module")
def manual():
    command = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", MANUAL]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""
    return done.stdout


def test_the_version_is_that_of_the_project(manual):
    version = re.search(r"project\(pqvp VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert pqvp("--version").stdout == f"pqvp {version}\n"
    assert f"pqvp {version}" in manual


def test_the_overview_lists_every_command():
    assert re.findall(r"^  (\w+) ", pqvp("--help").stdout, re.M) == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_runs(command, inputs, tmp_path):
    example = re.search(r"^Example: (.*)", pqvp(command, "--help").stdout, re.M)[1]
    assert example.startswith(f"pqvp {command} ")
    folder = shutil.copytree(inputs, tmp_path / "work")
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        example,
        shell=True,
        cwd=folder,
        env=environment,
        input="",
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_has_every_line_of_the_help(command, manual):
    section = words_of(re.search(rf"^   {command}\n(.*?)^ {{0,3}}\S", manual, re.M | re.S)[1])
    for line in pqvp(command, "--help").stdout.splitlines():
        assert words_of(line.removeprefix("Usage:")) in section
