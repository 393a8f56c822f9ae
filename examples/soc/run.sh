#!/usr/bin/env bash
# Builds and simulates the SoC in DIRECTORY (default hsc-build/soc), and reports on its two masters.
# $HSC names the hsc to use, and $BURST the words of a DMA burst (default 128).
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
hsc=$(command -v "${HSC:-hsc}") || {
    echo "$0: cannot find ${HSC:-hsc}: put hsc on PATH, or set HSC" >&2
    exit 1
}
hsc=$(realpath "$hsc")
mkdir -p "${1:-hsc-build/soc}"
cd "${1:-hsc-build/soc}"

cp "$here/system.toml" .
"$hsc" gen monitor --profile soc --system system.toml --monitors map --metrics latency \
    --map-entries 256 --ring-depth 32 --port uart --clock-hz 50000000 --baud 6250000 -o new.v
# Verilator builds again only if a file is newer.
if cmp -s new.v hsc_monitor.v; then rm new.v; else mv new.v hsc_monitor.v; fi
verilator --cc --exe --build -j 2 --trace --trace-depth 1 -MAKEFLAGS OPT_FAST=-O0 --top-module soc \
    -o board "$here/soc.v" "$here/masters.v" hsc_monitor.v "$here/board.cpp" >verilator.log

coproc board { obj_dir/board "${BURST:-128}"; }
read -r terminal <&"${board[0]}"
"$hsc" record --device "serial:$terminal" --force -o monitor.hsc 2>record.log &
recorder=$!
until grep -qs Recording record.log; do
    kill -0 $recorder 2>/dev/null || { cat record.log >&2; exit 1; }
    sleep 0.1
done
echo >&"${board[1]}"
read -r _ <&"${board[0]}"
kill $recorder
wait $recorder || { cat record.log >&2; exit 1; }
rm record.log

"$hsc" report monitor.hsc --top 6
"$hsc" run soc.vcd --all-buses --profile soc -o waveform.hsc >/dev/null
diff <("$hsc" report monitor.hsc --csv) <("$hsc" report waveform.hsc --csv)
echo
echo "The monitor and the waveform agree on every range."
