"""Polls that the hart answers itself, and regions that it counts apart, leave what the slow way leaves."""

import pytest
from assembly import PASS, assemble
from program import pqvp
from trace_rows import rows_of

UART = "li s0, 0x10000000"
PIM = "li s0, 0x04000000"
POLL = "li s1, {}; 1: lbu a0, 5(s0); add s2, s2, a0; addi s1, s1, -1; bnez s1, 1b"
NAMES = ".pushsection .rodata; names: .ascii " + '"' + "x" * 50 + '"' + "; .zero 64; .popsection"
PROGRAMS = {
    # Long enough for several commits.
    "plain": f"{UART}; {POLL.format(200_000)}",
    "regions": f"""{UART}; {NAMES}; li s3, 3000
        2: li t0, 50; remu t0, s3, t0; la t1, names; add t1, t1, t0; slti x0, t1, 1; {POLL.format(20)}
        slti x0, x0, 2; csrr t2, minstret; add s2, s2, t2; addi s3, s3, -1; bnez s3, 2b""",
    "interrupted": f"""{UART}; la t0, 3f; csrw mtvec, t0; li s4, 0x02004000; sw x0, 0(s4); sw x0, 4(s4)
        li t0, 0x80; csrw mie, t0; csrwi mstatus, 8; {POLL.format(50_000)}; j 4f
        .balign 4; 3: lw t0, 0(s4); addi t0, t0, 37; sw t0, 0(s4); li t1, 9
        5: lbu t2, 5(s0); addi t1, t1, -1; bnez t1, 5b; mret; 4: csrwi mstatus, 0""",
    "time": f"""{PIM}; li s4, 0x0200bff8; li t0, -9000; sw t0, 0(s4); li s1, 20000
        1: lw a0, 0x14(s0); lw a1, 4(s4); lw a2, 0(s4); lw a3, 4(s4); add s2, s2, a1; add s2, s2, a2
        addi s1, s1, -1; bnez s1, 1b""",
    "more reads than are kept": """li s4, 0x0200bff8; li s1, 5000
        1: .irp offset, 0, 1, 2, 4, 0, 1; lb a0, \\offset(s4); add s2, s2, a0; .endr
        addi s1, s1, -1; bnez s1, 1b""",
    "reserved time": """li s4, 0x0200bff8; li s1, 1000
        1: lr.w a0, (s4); sc.w a1, a0, (s4); add s2, s2, a0; add s2, s2, a1; addi s1, s1, -1; bnez s1, 1b""",
    # Two characters in loopback overrun the receiver, which only the first read shows.
    "overrun": f"{UART}; li t0, 0x10; sb t0, 4(s0); sb t0, 0(s0); sb t0, 0(s0); {POLL.format(100)}",
    # A product of 256 coefficients mod 7681 keeps the device busy.
    "busy cycles": f"""{PIM}; li t0, 1; sw t0, 0x100(s0); li t0, 256; sw t0, 0x104(s0); li t0, 7681
        sw t0, 0x108(s0); li t0, 0x20000; sw t0, 0x118(s0); sw t0, 0x11c(s0); sw t0, 0x120(s0)
        li t0, 1; sw t0, 0x10(s0); li s1, 100
        1: lw a0, 0x30(s0); add s2, s2, a0; addi s1, s1, -1; bnez s1, 1b""",
}
PRINT_SUM = """li t0, 0x10000000; sb x0, 4(t0); li t1, 32
    8: srli t2, s2, 31; addi t2, t2, '0'; sb t2, 0(t0); slli s2, s2, 1; addi t1, t1, -1; bnez t1, 8b"""


def summing(folder, name):
    return assemble(folder, f"{PROGRAMS[name]}; {PRINT_SUM}; {PASS}")


@pytest.mark.parametrize("detail", [{}, {"trace.window": "777ns", "bus.clock": "333MHz"}])
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_trace_is_that_of_transporting_every_read(tmp_path, name, detail):
    elf = summing(tmp_path, name)
    slow = pqvp("run", elf, input="", settings=detail | {"sim.dmi": False}, out=tmp_path / "slow")
    assert int(slow.stdout, 2) != 0
    for speed in [{}, {"sim.quantum": "3us"}]:
        fast = pqvp("run", elf, input="", settings=detail | speed, out=tmp_path / "fast")
        assert (fast.stdout, fast.summary) == (slow.stdout, slow.summary)
        assert rows_of(fast.trace) == rows_of(slow.trace)


def test_an_overrun_shows_once(tmp_path):
    assert int(pqvp("run", summing(tmp_path, "overrun"), input="").stdout, 2) == 100 * 0x61 + 0x02


def test_the_log_and_the_bus_spans_have_every_read(tmp_path):
    elf = assemble(tmp_path, f"{UART}; {POLL.format(100)}; {PASS}")
    assert pqvp("run", elf, "--log", "mmio", input="").stderr.count("read uart LSR") == 100
    traced = pqvp("run", elf, settings={"trace.level": "bus"}, out=tmp_path, input="")
    assert len(rows_of(traced.trace)["span"]) == 100 + 1


def test_a_hang_reports_every_read(tmp_path):
    elf = assemble(tmp_path, f"{PIM}; 1: lw a0, 0x14(s0); j 1b")
    result = pqvp("run", elf, "--max-time", "100us", status=124, out=tmp_path)
    loads = result.summary["cpu"]["classes"]["load"]["instructions"]
    assert loads > 1000 and f": {loads} reads since" in result.stderr
