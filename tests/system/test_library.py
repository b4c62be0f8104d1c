"""Outside projects find a moved installation, and use nothing of the source or build tree."""

import hashlib
import json
import re
import subprocess

import pytest
from manual import Page
from manual_reader import Reader
from program import PROGRAM, ROOT, multiply, pqvp

BUILD = PROGRAM.parents[1]


def cmake(*words, cwd):
    return subprocess.run(["cmake", *words], cwd=cwd, capture_output=True, text=True)


def configure(prefix, project, *options):
    return cmake("-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", *options, cwd=project)


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """Builds both examples by following the manual."""
    # A build with sanitizers needs them in its users too.
    flags = re.search(r"^CMAKE_CXX_FLAGS:STRING=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]
    scratch = tmp_path_factory.mktemp("library")
    reader = Reader(Page("docs/library.md"), scratch, CMAKE_GENERATOR="Ninja", CXXFLAGS=flags)
    faults = reader.follow()
    assert not faults, "\n\n".join(faults)
    return reader


@pytest.fixture
def prefix(reader):
    return reader.prefix


@pytest.fixture
def standalone(reader):
    return reader.folder / "standalone/build"


@pytest.fixture
def keccak(reader):
    return reader.folder / "keccak_device/build"


@pytest.fixture
def run_scheme(keccak, tmp_path):
    def run(firmware, *settings, status=0):
        out = tmp_path / "out"
        result = pqvp(
            firmware, "mlkem768", "fpga", out, *settings, program=keccak / "keccak_soc", status=status
        )
        return result, json.loads((out / "summary.json").read_text()) if status == 0 else None

    return run


def test_no_include_or_link_path_names_the_source_or_build_tree(prefix, standalone, keccak):
    texts = [path.read_text() for path in (prefix / "lib/cmake/pqvp").iterdir()]
    for build in standalone, keccak:
        commands, headers = (
            subprocess.check_output(["ninja", "-C", build, "-t", tool], text=True)
            for tool in ("commands", "deps")
        )
        assert "moved here/lib/pqvp/libpqvp_pim.a" in commands
        assert "moved here/include/pqvp/models/base/units.hpp" in headers
        texts += [commands, headers]
    for text in texts:
        for tree in ROOT, BUILD, prefix.parent / "first":
            assert not re.search(re.escape(str(tree)) + r"(?![\w.-])", text)


def test_standalone_multiplies_at_the_cost_that_the_whole_platform_reports(standalone, tmp_path):
    printed = pqvp(program=standalone / "standalone").stdout
    # (1 + 2 x) (3 + x^255) = 3 + 6 x + x^255 - 2
    assert "1 x^0\n6 x^1\n1 x^255\ncompute" in printed
    engine = multiply(tmp_path, "pim", 7681, [1, 2] + [0] * 254, [3] + [0] * 254 + [1]).summary["engines"][
        "pim"
    ]
    time, energy = map(int, re.search(r"compute: (\d+) ps, (\d+) fJ", printed).groups())
    assert time == engine["compute_ps"]
    assert energy == pytest.approx(engine["compute_energy_fj"], abs=1)


def test_the_device_speeds_ml_kem_up_and_changes_no_byte(prefix, keccak, run_scheme):
    software, before = run_scheme(prefix / "share/pqvp/firmware/rv32imac/schemes.elf")
    for driver in "polling.elf", "sleeping.elf":
        device, after = run_scheme(keccak / driver)
        assert device.stdout == software.stdout
        assert after["regions"]["hashing"]["time_ps"] < before["regions"]["hashing"]["time_ps"] / 3
    # FIPS 203: the decapsulation key holds the SHA3-256 of the 1184-byte encapsulation key.
    output = bytes.fromhex(device.stdout)
    assert hashlib.sha3_256(output[:1184]).digest() in output[1184 : 1184 + 2400]


def test_an_instance_of_the_outside_type_has_its_own_slot_clock_and_prices(keccak, run_scheme):
    instance = ["keccak.enabled=false", "hash.type=keccak", "hash.slot=7", "hash.clock=100MHz"]
    _, summary = run_scheme(keccak / "sleeping.elf", *instance, "prices.hash.round=7pJ")
    assert "keccak" not in summary["engines"]
    core = summary["engines"]["hash"]
    assert core["jobs"] > 100
    assert core["compute_ps"] == core["jobs"] * 24 * 10_000
    assert core["compute_energy_fj"] == core["jobs"] * 24 * 7_000


def test_a_missing_or_overlapping_device_is_reported(keccak, run_scheme):
    elf = keccak / "polling.elf"
    assert "no Keccak device" in run_scheme(elf, "keccak.enabled=false", status=1)[0].stderr
    assert "'keccak' overlaps 'fpga'" in run_scheme(elf, "keccak.slot=2", status=2)[0].stderr


def test_another_standard_is_refused_when_configuring(prefix, tmp_path):
    (tmp_path / "main.cpp").touch()
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.25)
        project(user LANGUAGES CXX)
        find_package(pqvp REQUIRED)
        find_package(pqvp REQUIRED)
        add_library(between INTERFACE)
        target_link_libraries(between INTERFACE pqvp::models)
        function(program name)
          add_executable(${name} main.cpp)
          target_link_libraries(${name} PRIVATE ${ARGN})
        endfunction()
        program(plain pqvp::models)
        program(feature pqvp::models)
        target_compile_features(feature PRIVATE cxx_std_20)
        program(option pqvp::platform)
        target_compile_options(option PRIVATE -std=c++14)
        set(CMAKE_CXX_STANDARD 23)
        program(indirect between)
        program(unrelated)
    """)
    done = configure(prefix, tmp_path)
    assert done.returncode != 0
    told = re.findall(r"needs C\+\+17.*? '(\w+)' uses C\+\+(\d+)", " ".join(done.stderr.split()))
    assert told == [("feature", "20"), ("option", "14"), ("indirect", "23")]
