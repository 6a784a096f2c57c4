"""Times a full build in a new workspace and an unchanged rebuild, with their peak memory. Linux only.

    python benchmarks/build_cost.py --kb NEW_DIR --corpus PATH --records PATH [--vocab PATH]

Memory is the resident size of the builder and its workers together, sampled five times a second.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PAGE_BYTES = 4096


def resident_bytes(pid: str) -> int:
    total = 0
    with suppress(OSError):  # a process may end while it is being read
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * PAGE_BYTES
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(resident_bytes, children.read_text().split()))
    return total


def build(arguments: list[str]) -> tuple[float, int]:
    started, peak = time.monotonic(), 0
    with subprocess.Popen([Path(sys.executable).with_name("dxgraph"), "build", *arguments]) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(str(process.pid)))
            time.sleep(0.2)
    if process.returncode:
        raise SystemExit(process.returncode)
    return time.monotonic() - started, peak


if __name__ == "__main__":
    given = sys.argv[1:]
    if "--kb" not in given[:-1] or Path(given[given.index("--kb") + 1]).exists():
        raise SystemExit(__doc__)
    (full, full_peak), (again, again_peak) = build(given), build(given)
    print(f"full build: {full:.0f} s, {full_peak / 1e9:.1f} GB")
    print(f"unchanged rebuild: {again:.1f} s ({again / full:.1%}), {again_peak / 1e9:.1f} GB")
