"""How run, report and export scale from 10,000 to 100,000 jobs.

Usage: scaling.py PQVP [--quick] [KEY=VALUE]...
Exits 1 if peak memory grows by 20% or more, CPU time more than 12-fold, or a page reaches 5 MB.
--quick runs 10 and 100 jobs and judges nothing.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

SIZES, QUICK_SIZES = [10_000, 100_000], [10, 100]
FORMATS = ["perfetto", "vcd", "csv", "html"]


def measure(command, folder):
    """CPU seconds and peak MiB. GNU time keeps Python's own memory out of the peak."""
    figures = folder / "time.txt"
    timed = ["time", "--format=%U %S %M", f"--output={figures}", *map(str, command)]
    done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    user, system, kibibytes = map(float, figures.read_text().split())
    return max(user + system, 0.01), kibibytes / 1024


def words_for(step, jobs, folder, settings):
    if step == "run":
        job = ["--engine", "pim", "--q", 7681, "--n", 256, "--count", jobs]
        return ["mul", *job, "--out", folder, *(f"--set={setting}" for setting in settings)]
    if step == "report":
        return ["report", folder / "trace.db"]
    return ["export", folder / "trace.db", "--format", step, "-o", folder / step]


def main(program, *words):
    quick, settings = "--quick" in words, [word for word in words if word != "--quick"]
    passed = True
    with tempfile.TemporaryDirectory() as scratch:
        folders = {jobs: Path(scratch) / str(jobs) for jobs in (QUICK_SIZES if quick else SIZES)}
        for step in ["run", "report", *FORMATS]:
            (time_a, memory_a), (time_b, memory_b) = (
                measure([program, *words_for(step, jobs, folder, settings)], Path(scratch))
                for jobs, folder in folders.items()
            )
            print(
                f"{step:9}{time_a:6.2f} to {time_b:6.2f} s ({time_b / time_a:4.1f}-fold)",
                f"{memory_a:6.1f} to {memory_b:5.1f} MiB ({memory_b / memory_a - 1:+.0%})",
                flush=True,
            )
            passed &= time_b <= 12 * time_a and memory_b < 1.2 * memory_a
        pages = [(folder / "html").stat().st_size / 1e6 for folder in folders.values()]
    print(f"The pages take {pages[0]:.2f} and {pages[1]:.2f} MB")
    return 0 if quick or (passed and max(pages) < 5) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
