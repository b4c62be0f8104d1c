"""Locale, time zone and working folder change no output, trace, export or page."""

import os
import shutil
import subprocess

import pytest
from firmware import build_firmware
from kat import generated_text
from program import PROGRAM, pqvp
from studies import write_study

# Turkish has a decimal comma, a point between thousands, and an I whose lower case is not i.
LOCALE = "tr_TR.UTF-8"
COMMANDS = [
    "mul --engine PIM --q 7681 --a {inputs}/a.txt --b {inputs}/a.txt --config {inputs}/soc.toml"
    " --out {out}/mul",
    "mul --engine crossbar --q 8192 --n 256 --set crossbar.cell_sigma=0.015 --out {out}/noisy",
    "ntt --engine fpga --q 12289 --n 1024 --max-time 10.5ms --out {out}/ntt",
    "run {inputs}/firmware-rv32imac.elf --log mmio --out {out}/run",
    "kat LIGHTSABER {inputs}/known.rsp --engine crossbar --out {out}/kat",
    "compare falcon512 --engine pim --out {out}/compare --html {out}/compare.html",
    "report {out}/mul/trace.db --full --window 1.5us --set prices.cpu.cycle=12.5pJ",
    "report {out}/kat/trace.db --full --json",
    "diff {out}/mul/trace.db {out}/noisy/trace.db",
    *(
        f"export {{out}}/mul/trace.db --format {name} -o {{out}}/{name}"
        for name in ["perfetto", "vcd", "csv", "html"]
    ),
    "sweep {inputs}/study.toml --jobs 1 --out {out}/sweep",
    "validate --only cryptopim --html {out}/validate.html",
    "noise --sigma 0.5% --trials 2 --jobs 1 --html {out}/noise.html",
    *(f"describe {topic}" for topic in ["config", "map", "dts", "svd"]),
]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "a.txt").write_text("1.0 2.5e3 -3 4\n")
    (folder / "soc.toml").write_text(
        'cpu.clock = "1.25 GHz"\nCPU.TIMING = "SIMPLE"\ncrossbar.cell_sigma = 0.01'
    )
    (folder / "known.rsp").write_text(generated_text("lightsaber").upper())
    build_firmware(PROGRAM, '#include <stdio.h>\nint main(void) { puts("1.5"); }', folder)
    options = '[options]\nengine = "pim"\nq = 7681\na = "a.txt"\nb = "a.txt"\nconfig = "pim-bp1"\n'
    write_study(folder, options + '[set]\ncpu.clock = {first = 0.5, last = 0.75, step = 0.25, unit = "GHz"}')
    return folder


@pytest.fixture(scope="module")
def abroad(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", folder / LOCALE], check=True)
    environment = os.environ | {"LOCPATH": str(folder), "LC_ALL": LOCALE, "LANG": LOCALE, "TZ": "NPT-5:45"}
    sample = subprocess.run(["printf", "%'.1f", "1234"], env=environment, capture_output=True, text=True)
    assert sample.stdout == "1.234,0"
    return environment


def everything_written(inputs, out, **options):
    """What each command prints, and each file by its name. `out` is removed for the next caller."""
    out.mkdir()
    written = {}
    for command in COMMANDS:
        result = pqvp(*(word.format(inputs=inputs, out=out) for word in command.split()), **options)
        written[command] = (result.stdout, result.stderr)
    written |= {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}
    shutil.rmtree(out)
    return written


def test_every_command_gives_the_same_bytes_elsewhere(tmp_path, inputs, abroad):
    elsewhere = tmp_path / "çalışma klasörü"
    elsewhere.mkdir()
    (elsewhere / "pim-bp1").write_text("A study's preset is not this file.")
    here = everything_written(
        inputs, tmp_path / "out", cwd="/", env=os.environ | {"LC_ALL": "C", "TZ": "UTC"}
    )
    there = everything_written(inputs, tmp_path / "out", cwd=elsewhere, env=abroad)
    assert {"mul/trace.db", "mul/summary.json", "perfetto", "vcd", "html", "sweep/sweep.csv"} <= here.keys()
    assert here.keys() == there.keys()
    assert [name for name in here if here[name] != there[name]] == []
    assert os.listdir(elsewhere) == ["pim-bp1"]


def test_a_locale_that_is_not_installed_and_a_folder_that_is_gone(tmp_path, inputs):
    (tmp_path / "gone").mkdir()
    options = {"env": os.environ | {"LC_ALL": "xx_XX.UTF-8"}, "cwd": tmp_path / "gone"}
    job = ["mul", "--engine", "pim", "--q", 7681, "--n", 16, "--config", inputs / "soc.toml"]
    result = pqvp(*job, out=tmp_path / "there", preexec_fn=(tmp_path / "gone").rmdir, **options)
    expected = pqvp(*job, out=tmp_path / "here")
    assert (result.stdout, result.summary) == (expected.stdout, expected.summary)
