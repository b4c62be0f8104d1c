"""Firmware and a C++ program that were written against this release build and run."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("isa, abi", [("rv32imac", "ilp32"), ("rv64imac", "lp64")])
def test_firmware_with_its_own_copy_of_the_registers(run, isa, abi):
    run(
        f"riscv64-unknown-elf-gcc -misa-spec=2.2 -march={isa} -mabi={abi} -mcmodel=medany -O1 -ffreestanding",
        *["-nostdlib", "-Wl,--no-relax,-n,-Ttext=0x80000000", HERE / "guest/bare.c", "-obare.elf"],
    )
    assert run("pqvp run bare.elf --max-time 1s --out out").stdout == "passed\n"
    assert json.loads(Path("out/summary.json").read_text())["regions"]["products"]["count"] == 3


@pytest.mark.parametrize("isa", ["rv32imac", "rv32i", "rv64imac"])
def test_firmware_that_uses_the_kit(run, build_with_kit, isa):
    build_with_kit("kit", "-Wl,--defsym=__heap_size=4096,--defsym=__stack_size=65536", isa=isa)
    assert run("pqvp run kit.elf --max-time 1s --out out").stdout == "passed\n"
    assert "driver" in json.loads(Path("out/summary.json").read_text())["regions"]


def test_firmware_that_uses_the_toolchain_file(run, prefix):
    toolchain = prefix / "share/pqvp/firmware/toolchain.cmake"
    run("cmake -G Ninja -B build -DPQVP_ISA=rv64imac -S", HERE / "guest", "--toolchain", toolchain)
    run("cmake --build build")
    assert run("pqvp run build/endings.elf --set cpu.isa=rv64imac").stdout == "started\n"


def test_program_that_links_the_libraries(run, build_with_kit, prefix):
    run("cmake -G Ninja -B build -S", HERE / "host", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake --build build")

    run("build/consumer shells trace-of-shells.db")
    engines = json.loads(run("pqvp report trace-of-shells.db --json").stdout)["engines"]
    assert [engines[name]["jobs"] for name in ("pim", "crossbar", "fpga")] == [1, 1, 1]

    build_with_kit("own_types")
    run("build/consumer own-types own_types.elf")
    assert json.loads(run("pqvp report out/trace.db --json").stdout)["engines"]["copier"]["jobs"] == 1

    run("build/consumer workload")
    build_with_kit("own_keccak", "-u", "main", "-lpqvp_schemes")
    run("build/consumer workload own_keccak.elf", status=42)
