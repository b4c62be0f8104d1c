"""Every command and flag, with what it does to the output, and every exit status."""

import json
import re
import signal
import socket
import subprocess
from pathlib import Path

import pytest

KEMS = ["lightsaber", "saber", "firesaber", "mlkem512", "mlkem768", "mlkem1024", "newhope512", "newhope1024"]
SIGNATURES = ["mldsa44", "mldsa65", "mldsa87", "falcon512", "falcon1024"]
BFV = ["bfv4096", "bfv8192", "bfv16384", "bfv32768"]
COMMANDS = "compare describe diff export kat mul noise ntt report run sweep validate"


def lines(*coefficients):
    return "".join(f"{coefficient}\n" for coefficient in coefficients)


def summary(folder="out"):
    return json.loads(Path(folder, "summary.json").read_text())


def test_version_and_help(run):
    assert re.match(r"pqvp \d+\.\d+\.\d+", run("pqvp --version").stdout)
    assert ".TH PQVP 1" in run("pqvp --manual").stdout
    for line in "pqvp --help", "pqvp -h", "pqvp help":
        assert set(COMMANDS.split()) <= set(run(line).stdout.split())
    for command in COMMANDS.split():
        for line in f"pqvp {command} --help", f"pqvp {command} -h", f"pqvp help {command}":
            assert f"pqvp {command}" in run(line).stdout
    assert "pqvp-sbatch STUDY DIR SHARDS" in run("pqvp-sbatch --help").stdout


@pytest.mark.parametrize(
    "line",
    [
        "pqvp",
        "pqvp no-such-command",
        "pqvp mul --no-such-flag",
        "pqvp mul --engine cpu --q 17",
        "pqvp mul --engine cpu --q 17 --a missing.txt --b missing.txt",
        "pqvp describe config --set no.such_key=1",
        "pqvp run soc.toml",
        "pqvp report soc.toml",
        "pqvp sweep soc.toml --check",
    ],
)
def test_bad_usage_and_input_give_2(run, line):
    done = run(line, status=2)
    assert done.stderr and not done.stdout


@pytest.mark.parametrize("engine, q", [("cpu", 7681), ("pim", 7681), ("fpga", 7681), ("crossbar", 8192)])
def test_mul(run, engine, q):
    # (1 + 2 x) (-3 + x^255) = -5 - 6 x + x^255
    a, product = lines(1, 2, *[0] * 254), lines(q - 5, q - 6, *[0] * 253, 1)
    Path("b.txt").write_text(lines(-3, *[0] * 254, 1))
    job = f"pqvp mul --engine {engine} --q {q}"
    assert run(f"{job} --a - --b b.txt", stdin=a).stdout == product
    assert len(run(f"{job} --n=256").stdout.split()) == 256
    if engine == "cpu":
        return
    for way in "--path dma --wait interrupt", "--path windows --wait poll":
        assert run(f"{job} --a - --b b.txt --count 3 {way} --out out", stdin=a).stdout == product
        assert summary()["engines"][engine]["jobs"] == 3
        assert summary()["regions"]["multiply"]["count"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "7, -2, 0, 12",
        "7;-2;0;12",
        "7\t-2\t0\t12",
        "[7, -2, 0, 0xC]",
        "array([7, -2, 0, 12], dtype=int16)",
        "\ufeffindex,value\r\n0,7\r\n1,-2\r\n2,0\r\n3,12\r\n",
        "# a comment\n7\n\n-2\n0\n12.0\n",
    ],
)
def test_layouts_of_a_polynomial(run, text):
    Path("one.txt").write_text(lines(1, 0, 0, 0))
    assert run("pqvp mul --engine cpu --q 17 --a - --b one.txt", stdin=text).stdout == lines(7, 15, 0, 12)


def test_ntt(run):
    # The transform of x is the powers of the smallest root mod 17, which is 3 for order 16 and 2 for order 8.
    x = lines(0, 1, *[0] * 6)
    odd_powers = lines(*(3 ** (2 * i + 1) % 17 for i in range(8)))
    job = "pqvp ntt --engine cpu --q 17 --a -"
    assert run(job, stdin=x).stdout == odd_powers
    assert run(f"{job} --inverse", stdin=odd_powers).stdout == x
    assert run(f"{job} --cyclic", stdin=x).stdout == lines(*(2**i % 17 for i in range(8)))
    reordered = lines(*(odd_powers.split()[i] for i in (0, 4, 2, 6, 1, 5, 3, 7)))
    assert run(f"{job} --bit-reversed", stdin=x).stdout == reordered
    x_squared = lines(0, 0, 1, *[0] * 5)
    assert run(f"{job} --incomplete", stdin=x_squared).stdout == lines(2, 0, 8, 0, 15, 0, 9, 0)
    run("pqvp ntt --engine fpga --q 7681 --n 256 --count 2 --path windows --wait poll --out out")
    assert summary()["engines"]["fpga"]["jobs"] == 2
    assert "ntt" in summary()["regions"]


@pytest.mark.parametrize(
    "command, results",
    [
        ("run endings.elf", "out"),
        ("mul --engine pim --q 7681 --n 256", "out"),
        ("ntt --engine pim --q 7681 --n 256", "out"),
        ("kat mlkem512 mlkem512.rsp --engine pim", "out"),
        ("compare mlkem512 --engine pim", "out/cpu"),
    ],
)
def test_options_of_every_simulation(run, build_with_kit, command, results):
    build_with_kit("endings")
    options = "--config cpu-paper --config soc.toml --set sim.seed=4 --set sim.seed=5 --out out --strict"
    logs = "--log mmio --log instructions --log-from 10ns --log-until 100ns"
    assert "_start" in run(f"pqvp {command} {options} {logs} --max-time 10s").stderr
    assert summary(results)["seed"] == 5
    assert Path(results, "trace.db").exists()
    run(f"pqvp {command} --max-time 50ns", status=124)


@pytest.mark.parametrize(
    "letter, flags, status, reason",
    [
        ("", "", 0, "exit"),
        ("7", "", 7, "exit"),
        ("z", "", 1, "exit"),
        ("l", "--max-time 1ms", 124, "time_limit"),
        ("t", "", 125, "trap"),
        ("w", "", 125, "endless_wait"),
        ("m", "", 0, "exit"),
        ("m", "--strict", 125, "misuse"),
    ],
)
def test_endings_of_a_run(run, build_with_kit, letter, flags, status, reason):
    build_with_kit("endings", f"-DENDING='{letter or 0}'")
    assert run(f"pqvp run endings.elf --out out {flags} -- an argument", status=status).stdout == "started\n"
    assert (summary()["stop_reason"], summary()["complete"]) == (reason, reason == "exit")


def test_the_uart_is_standard_input(run, build_with_kit):
    build_with_kit("endings", "-DENDING=getchar()")
    run("pqvp run endings.elf", stdin="5", status=5)


def test_gdb_gets_an_answer_and_an_interruption_gives_130(build_with_kit):
    build_with_kit("endings")
    command = ["pqvp", "run", "endings.elf", "--gdb", "0", "--out", "out"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = int(re.findall(r"\d{4,5}", process.stderr.readline())[-1])
            with socket.create_connection(("127.0.0.1", port), timeout=60) as gdb:
                gdb.sendall(b"$?#3f")
                assert gdb.makefile("rb").read(3) in (b"+$S", b"+$T")
                process.send_signal(signal.SIGINT)
                assert process.wait(timeout=60) == 130
        finally:
            process.kill()
    assert summary()["stop_reason"] == "interrupted"


def test_kat(run):
    run("pqvp kat mlkem512 mlkem512.rsp --engine cpu")
    Path("wrong.rsp").write_text(Path("mlkem512.rsp").read_text().replace("ss = 22", "ss = 23"))
    run("pqvp kat mlkem512 wrong.rsp --engine cpu", status=1)


@pytest.mark.parametrize("scheme", KEMS + SIGNATURES + BFV)
def test_names_of_the_schemes(run, scheme):
    run(f"pqvp compare {scheme} --engine pim --max-time 1us", status=124)
    if scheme not in BFV:
        assert "missing.rsp" in run(f"pqvp kat {scheme} missing.rsp --engine cpu", status=2).stderr


def test_compare(run):
    printed = run(
        "pqvp compare lightsaber --engine pim --engine fpga --json --html page.html --out out"
    ).stdout
    assert json.loads(printed) == json.loads(Path("out/comparison.json").read_text())
    assert set(json.loads(printed)["engines"]) == {"cpu", "pim", "fpga"}
    assert "<html" in Path("page.html").read_text()


def test_report(run):
    def report(flags):
        return json.loads(run(f"pqvp report trace.db --json {flags}").stdout)

    assert "crossbar" in run("pqvp report trace.db --full").stdout
    analysis = report("--region multiply --from 1us --until 10us --window 2us")["analysis"]
    scope = [analysis[name] for name in ("region", "from_ps", "until_ps", "window_ps")]
    assert scope == ["multiply", 1_000_000, 10_000_000, 2_000_000]
    prices = report("--config prices.toml --set prices.cpu.cycle=12pJ")["components"]
    assert prices["cpu"]["activities"]["cycle"]["price_fj"] == 12_000
    assert prices["bus"]["activities"]["byte"]["price_fj"] == 3_000


def test_diff(run):
    run("pqvp mul --engine cpu --q 8192 --n 256 --count 2 --out slower")
    run("pqvp diff trace.db slower/trace.db")
    run("pqvp diff trace.db trace.db --fail-above 2")
    run("pqvp diff trace.db slower/trace.db --fail-above 2 --region multiply", status=1)
    flags = "--json --from 1us --until 3us --config prices.toml --set prices.cpu.cycle=12pJ"
    assert json.loads(run(f"pqvp diff trace.db slower/trace.db {flags}").stdout)["time_ps"]["a"] == 2_000_000


def test_export(run):
    for name, content in ("perfetto", b"crossbar"), ("vcd", b"$enddefinitions"), ("html", b"<html"):
        run(f"pqvp export trace.db --format {name} -o exported.{name}")
        assert content in Path(f"exported.{name}").read_bytes()
    prices = "--config prices.toml --set prices.cpu.cycle=12345fJ"
    run(f"pqvp export trace.db --format csv --output table.csv {prices}")
    assert "12345" in Path("table.csv").read_text()
    run("pqvp export trace.db --format csv --table jobs -o jobs.csv")
    assert "queued_ps" in Path("jobs.csv").read_text()


def test_describe(run):
    assert "sim.seed = " in run("pqvp describe").stdout
    assert "sim.seed = 7" in run("pqvp describe config --config soc.toml").stdout
    assert re.search(r"^pim +0x05c00000", run("pqvp describe map --set pim.slot=7").stdout, re.M)
    assert "/dts-v1/;" in run("pqvp describe dts").stdout
    assert "<name>RING_TAIL</name>" in run("pqvp describe svd").stdout


@pytest.mark.parametrize("scheme", ["", "lightsaber", "saber", "firesaber"])
def test_noise(run, scheme):
    flags = "--sigma 0,1% --sigma 0.02 --trials 1 --jobs 1 --config xcrypt-first --set sim.seed=3"
    result = json.loads(run(f"pqvp noise {scheme} {flags} --json --html page.html").stdout)
    assert [point["cell_sigma"] for point in result["points"]] == [0, 0.01, 0.02]
    assert (result["scheme"], result["trials"], result["seed"]) == (scheme or "saber", 1, 3)
    assert "<html" in Path("page.html").read_text()


def test_validate(run):
    sets = "--only cryptopim --only flexible_ntt --only host --only pipelined_ntt --only xcrypt"
    assert json.loads(run(f"pqvp validate {sets} --json --html page.html").stdout)["passed"]
    assert "<html" in Path("page.html").read_text()


def test_sweep(run):
    assert "8" in run("pqvp sweep mul-study.toml --check").stdout
    run("pqvp sweep mul-study.toml --out shards --shard 1/2")
    run("pqvp sweep mul-study.toml --out shards --merge", status=2)
    run("pqvp sweep mul-study.toml --out shards --shard 2/2")
    run("pqvp sweep mul-study.toml --out shards --merge")
    run("pqvp sweep mul-study.toml --out whole --jobs 2 --restart")
    assert Path("whole/sweep.csv").read_text() == Path("shards/sweep.csv").read_text()
    assert "<html" in Path("whole/sweep.html").read_text()
    for study in "crossbar-designs", "fpga-pe", "pim-banks", "windows-dma":
        run(f"pqvp sweep {study} --check")
