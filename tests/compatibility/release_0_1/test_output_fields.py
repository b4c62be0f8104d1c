"""The JSON fields with their types, the CSV columns and the trace's tables and views. More may be added."""

import csv
import json
import sqlite3
from pathlib import Path

import pytest

NUMBER = (int, float)
NUMBER_OR_NULL = (int, float, type(None))


def check(value, shape, path="$"):
    """A shape is a type, [the shape of each item] or {"names": shape}, where "*" stands for every name."""
    if isinstance(shape, dict):
        for names, inner in shape.items():
            assert isinstance(value, dict) and value, f"{path} has no fields"
            for name in value if names == "*" else names.split():
                assert name in value, f"{path}.{name} is missing"
                check(value[name], inner, f"{path}.{name}")
    elif isinstance(shape, list):
        assert isinstance(value, list) and value, f"{path} has no items"
        for item in value:
            check(item, shape[0], f"{path}[]")
    else:
        assert isinstance(value, shape), f"{path} is {value!r}"


CLASSES = "alu shift multiply divide load store atomic branch branch_taken jump jump_register csr system"
REGION = {"count time_ps": int, "energy_fj": NUMBER, "energy_by_component_fj": {"cpu": NUMBER}}
SUMMARY = {
    "format exit_code time_ps seed": int,
    "complete": bool,
    "stop_reason program_version": str,
    "energy_fj assumed_share": NUMBER,
    "firmware": {"name sha256": str},
    "energy_by_source_fj": {"assumed": NUMBER},
    "energy_by_technology_fj": {"*": NUMBER},
    "excluded": [str],
    "warnings": list,
    "cpu": {
        "cycles instructions": int,
        "classes": {"alu load store sleep": {"instructions cycles": int, "energy_fj": NUMBER}},
    },
    "components": {
        "cpu": {"tallies": {"cycles instructions": int}, "facts": {"timing": {"value source": str}}},
        "cpu memory bus pim crossbar fpga": {
            "kind": str,
            "energy_fj": NUMBER,
            "activities tallies facts": dict,
        },
        "memory": {
            "activities": {
                "fetch read write": {
                    "count": int,
                    "price_fj energy_fj": NUMBER,
                    "phase source technology reference": str,
                }
            }
        },
    },
    "engines": {
        "pim crossbar fpga": {
            "jobs compute_ps transfer_ps write_ps": int,
            "compute_energy_fj write_energy_fj": NUMBER,
        }
    },
    "regions": {"setup multiply": REGION},
    "region_tree": [{**REGION, "name": str, "children": list}],
    "functions": {"main": {"cycles": int, "energy_fj": NUMBER}},
}
ENGINES = {
    "pim": {"area_blocks area_cells": NUMBER, "fidelity multiplier pipeline reduction": str},
    "crossbar": {
        "secret_loads wipe_ps": int,
        "area_mm2 encryption_lifetime_days encryption_writes_per_cell": NUMBER,
        "encryption_area_mm2 encryption_ce_gbit_per_s_mm2 encryption_ee_gbit_per_j": NUMBER,
        "decryption_area_mm2 decryption_ce_gbit_per_s_mm2 decryption_ee_gbit_per_j": NUMBER,
        "profile encryption_design decryption_design": str,
    },
    "fpga": {
        "bram_blocks clock_mhz dsps luts modulus_bits n pe ntt_cycles inverse_ntt_cycles": NUMBER,
        "core device profile": str,
    },
}


@pytest.mark.parametrize("engine, q", [("pim", 7681), ("crossbar", 8192), ("fpga", 7681)])
def test_summary(run, engine, q):
    run(f"pqvp mul --engine {engine} --q {q} --n 256 --out out")
    summary = json.loads(Path("out/summary.json").read_text())
    check(summary, SUMMARY)
    check(summary["engines"][engine], ENGINES[engine])
    check(summary["components"]["cpu"]["tallies"], {f"cycles.{name}": int for name in CLASSES.split()})
    assert summary["format"] == 1
    assert json.loads(run("pqvp report out/trace.db --json").stdout) == summary


def test_report(run):
    power = {"dynamic_energy_fj static_energy_fj average_mw peak_mw": NUMBER, "peak_begin_ps": int}
    percentiles = {"median_ps p95_ps p99_ps max_ps": int}
    analysis = {
        "region": object,
        "from_ps until_ps window_ps": int,
        "power": power,
        "power_by_component": {"cpu crossbar": power},
        "utilisation": [{"component track": str, "stage": bool, "busy_ps": int, "share": NUMBER}],
        "latency": [{"engine operation": str, "jobs": int, "queued transfer compute total": percentiles}],
        "sensitivity": [{"key source": str, "price_fj energy_fj share": NUMBER}],
        "notes": list,
    }
    check(json.loads(run("pqvp report trace.db --json --full").stdout), {**SUMMARY, "analysis": analysis})


def test_diff(run):
    run("pqvp mul --engine crossbar --q 8192 --n 256 --count 3 --set cpu.clock=1GHz --out out")
    change = {"a b": NUMBER, "change_percent": NUMBER_OR_NULL}
    shape = {
        "settings": {"cpu.clock": {"a b": str}},
        "time_ps energy_fj": change,
        "component_energy_fj activity_energy_fj engine_time_ps": {"*": change},
        "region_time_ps region_energy_fj function_energy_fj": {"*": change},
        "warnings": list,
    }
    check(json.loads(run("pqvp diff trace.db out/trace.db --json").stdout), shape)


def test_validate(run):
    claim = {
        "paper claim unit kind verdict reason": str,
        "published": NUMBER,
        "ours error error_percent tolerance documented": NUMBER_OR_NULL,
        "upper_only": bool,
    }
    result = json.loads(run("pqvp validate --only cryptopim --json").stdout)
    check(result, {"format": int, "passed": bool, "claims": [claim]})
    assert "pass" in {claim["verdict"] for claim in result["claims"]}


def test_compare(run):
    cost = {"time_ps": int, "energy_fj": NUMBER}
    operation = {
        **cost,
        "speedup arithmetic_speedup": NUMBER,
        "parts": {"arithmetic hashing sampling packing other": cost},
    }
    engine = {
        "passed": bool,
        "assumed_share": NUMBER,
        "technology": str,
        "operations": {"keygen encaps decaps": operation},
        "total": operation,
        "busy_ps": int,
    }
    shape = {
        "format": int,
        "scheme": str,
        "engines": {
            "cpu pim fpga": engine,
            "pim": {"total": {"parts": {"transfer": cost}}},
            "fpga": {"profile": str},
        },
        "skipped": {"crossbar": str},
    }
    check(json.loads(run("pqvp compare mlkem512 --json").stdout), shape)
    failed = run("pqvp compare mlkem512 --engine pim --set pim.faults.bit_flip=1 --json", status=1)
    check(json.loads(failed.stdout), {"engines": {"pim": {"passed": bool, "failure": str}}})


def test_noise(run):
    point = {
        "failures": int,
        "cell_sigma failure_rate failure_rate_low failure_rate_high inexact_rate bit_error_rate": NUMBER,
    }
    shape = {
        "format trials seed": int,
        "scheme algorithm readout profile": str,
        "confidence": NUMBER,
        "points": [point],
        "config": {"crossbar.readout": str},
    }
    check(json.loads(run("pqvp noise --sigma 1% --trials 1 --json").stdout), shape)


def columns_of(path):
    with open(path, newline="") as file:
        return set(next(csv.reader(file)))


def test_sweep_columns(run):
    run("pqvp sweep mul-study.toml --out out")
    names = """point n pim.banks status reason time_ps energy_fj compute_ps transfer_ps area area_unit
        assumed_share warnings"""
    assert set(names.split()) <= columns_of("out/sweep.csv")


CSV_TABLES = {
    "activities": "component activity phase count price_fj energy_fj source technology reference",
    "regions": "region name entries time_ps energy_fj own_energy_fj",
    "functions": "function cycles energy_fj",
    "power": "begin_ps end_ps component energy_fj power_mw",
    "spans": "kind component track name begin_ps end_ps duration_ps region job",
    "jobs": "engine job operation region begin_ps end_ps queued_ps transfer_ps compute_ps",
    "configuration": "key value unit source",
    "run": """program_version command firmware_name firmware_sha256 seed complete stop_reason exit_code
        time_ps energy_fj assumed_share""",
}


def test_exported_columns(run):
    run("pqvp export trace.db --format csv -o tables")
    for table, names in CSV_TABLES.items():
        assert set(names.split()) <= columns_of(f"tables/{table}.csv"), table


def test_a_new_trace_has_every_table_view_and_column_of_the_stored_one(run):
    run("pqvp mul --engine crossbar --q 8192 --n 256 --out out")
    stored, new = sqlite3.connect("trace.db"), sqlite3.connect("out/trace.db")
    names = [name for (name,) in stored.execute("SELECT name FROM sqlite_master WHERE type <> 'index'")]
    assert {"run", "span", "timeline", "energy_by_component"} <= set(names)
    for name in names:
        columns = ", ".join(f"t.{row[1]}" for row in stored.execute(f"PRAGMA table_info({name})"))
        assert new.execute(f"SELECT {columns} FROM {name} t").fetchone(), name
    assert new.execute("PRAGMA application_id").fetchone() == (0x50515650,)
