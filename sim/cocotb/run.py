"""Exports three monitors and runs a bench on each in Icarus, in the current directory.

Usage: run.py [SEED]. The `hsc` that is used is $HSC, or the one on PATH.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import system_bench
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

HSC = os.environ.get("HSC", "hsc")
HERE = Path(__file__).resolve().parent
EXPORT = "gen monitor --profile soc --port axi-lite --ring-depth 32"
METERED = ["--monitors", "map", "--map-entries", "256", "--metrics", "latency"]
READ = "run bench.fst --granularity 256 --json"


def simulate(module: str, seed: int, options: list[str]) -> Path:
    """Runs a module's tests, and gives the directory that they ran in."""
    build = Path("hsc-build/cocotb", module).resolve()
    build.mkdir(parents=True, exist_ok=True)
    monitor, bench = build / "hsc_monitor.v", HERE / "bench.v"
    subprocess.run([HSC, *EXPORT.split(), *options, "-o", str(monitor)], check=True)
    if "--system" in options:
        bench = build / "bench.v"
        bench.write_text(system_bench.around(monitor.read_text()))
    metered = "--metrics" in options

    runner = get_runner("icarus")
    runner.build(
        sources=[monitor, bench],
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


def check_waveform(directory: Path, options: list[str]) -> None:
    """Holds `hsc run` on the bench's waveform against the bench's own tally."""
    output = subprocess.check_output([HSC, *READ.split(), *options], cwd=directory)
    report = json.loads(output)
    tally = json.loads((directory / "tally.json").read_text())
    # Of several buses, the tally knows each by its protocol. The AXI bus is the control port.
    names = {it["src"]: it["name"] or it["src"] for it in report["sources"]}
    rows = (row for row in report["ranges"] if names[row["src"]] != "axi")
    found = {f"{names[row['src']]} {row['address']}": row for row in rows}
    if not report["exact"] or found.keys() != tally.keys():
        sys.exit(f"the waveform has other ranges than the tally: {report}")
    for key, expected in tally.items():
        if {name: found[key][name] for name in expected} != expected:
            sys.exit(f"the waveform has {found[key]}, and the tally {expected}")
    print(f"The waveform gives the tally's bytes and latency in {len(tally)} ranges.")


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    axi, system = ["--tap", "axi"], ["--system", str(HERE / "system.toml")]
    simulate("test_axi", seed, axi)
    check_waveform(
        simulate("test_costs", seed, axi + METERED), ["--prefix", "bench.axi_"]
    )
    check_waveform(simulate("test_system", seed, system + METERED), ["--all-buses"])


if __name__ == "__main__":
    main()
