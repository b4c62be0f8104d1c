"""How a sweep scales with workers and with points. Usage: scaling.py PQVP [--quick]

Needs two idle cores. Exits 1 if two workers take more than 0.6 of one worker's wall time, or if peak memory
grows by 10% or more from 100 to 1,000 points. --quick runs a few points and judges nothing.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

STUDY = """format = 1
workload = "mul"
options = {{ engine = "pim", q = 7681, n = 256, count = 20 }}
set.sim.seed = {{ first = 1, last = {} }}
"""


def measure(program, points, jobs):
    """Wall seconds, and the peak MiB of the sweep's own process, which that of a point would hide."""
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder) / "study.toml"
        study.write_text(STUDY.format(points))
        command = [program, "sweep", study, "--out", folder, "--jobs", str(jobs)]
        start, kibibytes = time.monotonic(), 0
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    kibibytes = int(line.split()[1])
            time.sleep(0.01)
        if process.returncode != 0:
            sys.exit(f"the sweep ended with status {process.returncode}")
        return time.monotonic() - start, kibibytes / 1024


def main(program, quick):
    points = 2 if quick else 100
    rounds = [(measure(program, points, 1), measure(program, points, 2)) for _ in range(1 if quick else 3)]
    (one, _), (two, few) = map(min, zip(*rounds, strict=True))
    _, many = measure(program, 10 * points, 2)
    print(f"{points} points take {one:.2f} s on one worker and {two:.2f} s on two ({two / one:.2f})")
    print(f"Peak memory is {few:.1f} MiB for {points} points and {many:.1f} MiB for {10 * points:,}")
    return 0 if quick or (two <= 0.6 * one and many < 1.1 * few) else 1


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--quick"]):
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], quick=len(sys.argv) == 3))
