"""Exports two monitors and runs an AXI bench on each in Icarus, in the current directory.

Usage: run.py [SEED]. The `hsc` that is used is $HSC, or the one on PATH.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

HSC = os.environ.get("HSC", "hsc")
EXPORT = "gen monitor --profile soc --tap axi --port axi-lite --ring-depth 32"
METERED = "--monitors map --map-entries 256 --metrics latency"
READ = "run bench.fst --prefix bench.axi_ --granularity 256 --json"


def simulate(module: str, seed: int, *, metered: bool) -> Path:
    """Runs a module's tests, and gives the directory that they ran in."""
    build = Path("hsc-build/cocotb", module).resolve()
    build.mkdir(parents=True, exist_ok=True)
    monitor = build / "hsc_monitor.v"
    options = f"{EXPORT} {METERED}" if metered else EXPORT
    subprocess.run([HSC, *options.split(), "-o", str(monitor)], check=True)

    runner = get_runner("icarus")
    runner.build(
        sources=[monitor, Path(__file__).resolve().with_name("bench.v")],
        hdl_toplevel="bench",
        defines={"METERED": 1} if metered else {},
        build_dir=build,
        timescale=("1ns", "1ns"),
        always=True,
    )
    results = runner.test(
        test_module=module,
        hdl_toplevel="bench",
        seed=seed,
        waves=metered,
        extra_env={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    # The simulator exits with 0 whatever became of the tests.
    tests, failures = get_results(results)
    if failures or not tests:
        sys.exit(f"{failures} of {tests} cocotb tests failed")
    return build


def check_waveform(directory: Path) -> None:
    """Holds `hsc run` on the bench's waveform against the bench's own tally."""
    output = subprocess.check_output([HSC, *READ.split()], cwd=directory)
    report = json.loads(output)
    tally = json.loads((directory / "tally.json").read_text())
    found = {f"{row['src']} {row['address']}": row for row in report["ranges"]}
    if not report["exact"] or found.keys() != tally.keys():
        sys.exit(f"the waveform has other ranges than the tally: {report}")
    for key, expected in tally.items():
        if {name: found[key][name] for name in expected} != expected:
            sys.exit(f"the waveform has {found[key]}, and the tally {expected}")
    print(f"The waveform gives the tally's bytes and latency in {len(tally)} ranges.")


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    simulate("test_axi", seed, metered=False)
    check_waveform(simulate("test_costs", seed, metered=True))


if __name__ == "__main__":
    main()
