"""The installed kit builds the example project."""

import shutil
import subprocess

import pytest
from program import PROGRAM, pqvp

PRODUCT = "1 x^0\n6 x^1\n1 x^255\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    subprocess.run(["cmake", "--install", PROGRAM.parents[1], "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved here")


def configure(prefix, project, isa):
    toolchain = prefix / "share/pqvp/firmware/toolchain.cmake"
    command = ["cmake", "-B", "build", "--toolchain", toolchain, f"-DPQVP_ISA={isa}"]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


@pytest.mark.parametrize("isa", ["rv32imac", "rv64imac"])
def test_a_copy_of_the_example_builds_and_survives_faults(prefix, tmp_path, isa):
    project = shutil.copytree(prefix / "share/pqvp/examples/firmware", tmp_path / "my project")
    assert "choose rv32imac" in configure(prefix, project, "rv128").stderr
    assert configure(prefix, project, isa).returncode == 0
    subprocess.run(["cmake", "--build", "build"], cwd=project, check=True)
    assert "use another" in " ".join(configure(prefix, project, "rv32i").stderr.split())

    def run(settings, status=0):
        elf, program = project / "build/product.elf", prefix / "bin/pqvp"
        return pqvp("run", "--strict", elf, program=program, settings=settings, status=status).stdout

    assert run({}) == run({"pim.faults.reset": 0.2, "pim.faults.bit_flip": 0.2}) == PRODUCT
    assert run({"pim.faults.hang": 1}, status=1) == "A job did not end in time.\n"
