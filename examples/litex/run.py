"""Builds and simulates the SoC in DIRECTORY (default hsc-build/litex), and reports its hot arrays."""

import csv
import logging
import subprocess
import sys
from pathlib import Path

import hsc
from litex.soc.integration.builder import Builder
from soc import SoC


def main() -> None:
    directory = Path(sys.argv[1] if len(sys.argv) > 1 else "hsc-build/litex").resolve()
    logging.basicConfig(level=logging.WARNING)
    Builder(SoC(), output_dir=directory, compile_software=False).build()

    log, tally = directory / "console.log", directory / "tally.csv"
    with log.open("w") as console:
        bench = ["obj_dir/bench", str(tally)]
        subprocess.run(bench, cwd=directory / "gateware", stdout=console, check=True)
    for command in (
        "unpack console.log -o run.hsc",
        "report run.hsc --elf software/firmware.elf --top 5",
    ):
        subprocess.run([hsc.binary(), *command.split()], cwd=directory, check=True)

    compare(hsc.report(directory / "run.hsc"), tally)
    print("\nThe monitor and the bench's tally agree on every range.")


def compare(report: hsc.types.Report, tally: Path) -> None:
    names = {source["src"]: source["name"] for source in report["sources"]}
    measured = set()
    for row in report["ranges"]:
        clocks = row["latency"] and row["latency"]["sum"]
        numbers = row["reads"], row["writes"], row["moved_bytes"], clocks
        measured.add((names[row["src"]], row["address"], *map(str, numbers)))
    expected = set(map(tuple, csv.reader(tally.read_text().splitlines())))
    if not report["exact"] or measured != expected:
        sys.exit(
            f"exact: {report['exact']}\nonly the monitor: {measured - expected}\n"
            f"only the tally: {expected - measured}"
        )


if __name__ == "__main__":
    main()
