"""Reads a trace whole, to compare runs that differ only in their configuration."""

import sqlite3
from contextlib import closing


def rows_of(trace):
    with closing(sqlite3.connect(trace)) as database:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'configuration'"
        return {
            name: database.execute(f"SELECT * FROM {name}").fetchall()
            for (name,) in database.execute(query).fetchall()
        }
