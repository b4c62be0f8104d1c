"""Runs the pqvp that is installed in PQVP_PREFIX. Nothing in this folder uses the rest of the repository."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def prefix():
    return Path(os.environ["PQVP_PREFIX"]).resolve()


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch, prefix):
    """Each test works in a copy of the stored files, with the installation first on PATH."""
    monkeypatch.chdir(shutil.copytree(HERE / "stored", tmp_path / "work"))
    monkeypatch.setenv("PATH", f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}")
    assert (prefix / "bin/pqvp").exists()


@pytest.fixture
def run():
    def run(line, *words, status=0, stdin=""):
        command = [*shlex.split(line), *map(str, words)]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=600)
        assert done.returncode == status, f"{shlex.join(command)}\n{done.stdout[-2000:]}{done.stderr}"
        return done

    return run


@pytest.fixture
def build_with_kit(run, prefix):
    def build(name, *options, isa="rv32imac"):
        run(
            "riscv64-unknown-elf-gcc --specs=pqvp.specs -O2",
            "-Werror=implicit-function-declaration",
            "-Werror=incompatible-pointer-types",
            "-Werror=int-conversion",
            f"-B{prefix}/share/pqvp/firmware/{isa}",
            HERE / "guest" / f"{name}.c",
            *options,
            f"-o{name}.elf",
        )

    return build
