"""Exports a monitor and runs the AXI bench on it in Icarus, in the current directory.

Usage: run.py [SEED]. The `hsc` that is used is $HSC, or the one on PATH.
"""

import os
import subprocess
import sys
from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

EXPORT = "gen monitor --profile soc --tap axi --port axi-lite --ring-depth 32"


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    build = Path("hsc-build/cocotb").resolve()
    build.mkdir(parents=True, exist_ok=True)
    monitor = build / "hsc_monitor.v"
    hsc = os.environ.get("HSC", "hsc")
    subprocess.run([hsc, *EXPORT.split(), "-o", str(monitor)], check=True)

    runner = get_runner("icarus")
    runner.build(
        sources=[monitor, Path(__file__).resolve().with_name("bench.v")],
        hdl_toplevel="bench",
        build_dir=build,
        timescale=("1ns", "1ns"),
        always=True,
    )
    results = runner.test(
        test_module="test_axi",
        hdl_toplevel="bench",
        seed=seed,
        extra_env={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    # The simulator exits with 0 whatever became of the tests.
    tests, failures = get_results(results)
    if failures or not tests:
        sys.exit(f"{failures} of {tests} cocotb tests failed")


if __name__ == "__main__":
    main()
