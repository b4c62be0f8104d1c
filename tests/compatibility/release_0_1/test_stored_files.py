"""A trace, configurations and studies of this release open, and nothing in them is dropped."""

import csv
import json
import sqlite3
import tomllib
from pathlib import Path

import pytest


def flattened(value, path=()):
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for name, member in members for k, v in flattened(member, (*path, name)).items()}
    return {path: value}


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_the_trace_gives_the_summary_that_was_written_with_it(run):
    """The trace holds its own counts and prices, so no correction of a model changes these figures."""
    stored = flattened(json.loads(Path("summary.json").read_text()))
    expected = {path: value for path, value in stored.items() if path[0] not in ("warnings", "excluded")}
    read = flattened(json.loads(run("pqvp report trace.db --json").stdout))
    assert {path: read.get(path) for path in expected} == pytest.approx(expected)


def test_the_trace_gives_every_span_and_setting_and_stays_as_it_is(run):
    before = Path("trace.db").read_bytes()
    run("pqvp export trace.db --format csv -o tables")
    assert Path("trace.db").read_bytes() == before
    trace = sqlite3.connect("trace.db")
    spans = [(row["name"], int(row["begin_ps"]), int(row["end_ps"])) for row in rows_of("tables/spans.csv")]
    assert sorted(spans) == sorted(trace.execute("SELECT name, begin_ps, end_ps FROM timeline"))
    settings = {(row["key"], row["value"]) for row in rows_of("tables/configuration.csv")}
    assert settings >= set(trace.execute("SELECT key, value FROM configuration"))
    (energy,) = trace.execute("SELECT total(energy_fj) FROM energy_over_time").fetchone()
    assert sum(float(row["energy_fj"]) for row in rows_of("tables/power.csv")) == pytest.approx(energy)


@pytest.mark.parametrize("name", ["soc.toml", "every-key.toml"])
def test_every_value_of_a_configuration_arrives(run, name):
    stored = flattened(tomllib.loads(Path(name).read_text()))
    read = flattened(tomllib.loads(run(f"pqvp describe config --config {name}").stdout))
    assert {key: read.get(key) for key in stored} == stored


def test_an_instance_from_a_configuration_runs(run):
    run("pqvp mul --config soc.toml --engine slow --q 7681 --n 256 --out out")
    assert json.loads(Path("out/summary.json").read_text())["engines"]["slow"]["jobs"] == 1


@pytest.mark.parametrize(
    "study, columns, points",
    [
        (
            "mul",
            ["n", "pim.banks", "cpu.clock"],
            [[n, b, c] for n in ("256", "512") for b in ("8", "16") for c in ("100MHz", "200MHz")],
        ),
        ("files", ["sim.seed"], [["1"], ["2"]]),
        ("scheme", ["engine"], [["pim"], ["fpga"]]),
        ("elf", ["memory.data_wait_cycles"], [["0"], ["2"], ["4"]]),
    ],
)
def test_every_point_of_a_study_runs(run, build_with_kit, study, columns, points):
    build_with_kit("endings")
    run(f"pqvp sweep {study}-study.toml --out out")
    rows = rows_of("out/sweep.csv")
    assert [[row[column] for column in columns] for row in rows] == points
    assert {row["status"] for row in rows} == {"ok"}
