"""Every configuration key with its values, every price and every preset."""

import re
import tomllib
from pathlib import Path

import pytest

PINNED = tomllib.loads(Path(__file__).with_name("keys.toml").read_text())
PRESETS = """cpu-paper fpga-hls-bram fpga-hls-registers fpga-modr2-parallel fpga-modr2-serial fpga-r22sdf
    fpga-r2sdf fpga-rtl fpga-small fpga-wide pim-bp1 pim-bp2 pim-bp3 pim-gate pim-multpim xcrypt-best
    xcrypt-first"""


def described(run, settings):
    """The value of each key, as text."""
    printed = run("pqvp describe config", *(f"--set={setting}" for setting in settings)).stdout
    return dict(re.findall(r'^([\w.]+) = "?([^"\s]*)', printed, re.M))


@pytest.mark.parametrize("key", PINNED["keys"])
def test_key_takes_its_values(run, key):
    shown = {described(run, f"{key}={value}".split())[key] for value in PINNED["keys"][key]}
    assert len(shown) == len(PINNED["keys"][key])


@pytest.mark.parametrize("setting", PINNED["prices"])
def test_prices_can_be_set(run, setting):
    keys = [f"prices.{name}" for name in PINNED["prices"][setting]]
    shown = described(run, [setting, *(f"{key}=77fJ" for key in keys)])
    assert {key: shown[key] for key in keys} == dict.fromkeys(keys, "77fJ")


@pytest.mark.parametrize(
    "key, spellings",
    [
        ("pim.slots", ["4096", "0x1000", "4k"]),
        ("crossbar.cell_sigma", ["0.02", "2%"]),
        ("sim.quantum", ["1h", "60min", "3600s", "3600000 ms", "3600000000us", "3600000000µs"]),
        ("pim.cycle_time", ["1.1ns", "1100 PS"]),
        ("cpu.clock", ["500MHz", "500 mhz", "0.5GHz", "500000kHz", "2ns"]),
        ("memory.size", ["1GiB", "1024MiB", "1048576KiB"]),
        ("prices.cpu.cycle", ["2nJ", "2000pJ", "2000000fJ"]),
    ],
)
def test_spellings_of_a_quantity(run, key, spellings):
    assert len({described(run, [f"{key}={spelling}"])[key] for spelling in spellings}) == 1


@pytest.mark.parametrize("preset", PRESETS.split())
def test_preset_exists(run, preset):
    run(f"pqvp describe config --config {preset}")
