#!/bin/sh
# Builds and simulates the SoC in DIRECTORY (default hsc-build/picorv32), and reports its hot arrays.
# $HSC and $PYTHON name the hsc to use, and a Python that has pythondata-cpu-picorv32.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
granularity=64

# Prints a program's absolute path, which stays right in another directory.
need() {
    found=$(command -v "$1") || {
        echo "$0: cannot find $1: $2" >&2
        exit 1
    }
    echo "$(cd "$(dirname "$found")" && pwd)/$(basename "$found")"
}
hsc=$(need "${HSC:-hsc}" "put hsc on PATH, or set HSC")
python=$(need "${PYTHON:-$here/../../.tools/bin/python}" "run scripts/install-tools, or set PYTHON")
for tool in riscv64-unknown-elf-gcc iverilog; do
    need $tool "run scripts/install-tools" >/dev/null
done
cpu=$("$python" -c 'import pythondata_cpu_picorv32 as cpu; print(cpu.data_file("picorv32.v"))') || {
    echo "$0: $python lacks pythondata-cpu-picorv32: run scripts/install-tools" >&2
    exit 1
}

directory=${1:-hsc-build/picorv32}
mkdir -p "$directory"
cd "$directory"

riscv64-unknown-elf-gcc -march=rv32i -mabi=ilp32 -O2 -Wall -Wextra -Werror -ffreestanding -nostdlib \
    -T "$here/program.ld" -o program.elf "$here/program.c"
riscv64-unknown-elf-objcopy -O verilog program.elf program.hex

"$hsc" gen monitor --profile soc --tap axi-lite --port axi-lite --ring-depth 16 -o hsc_monitor.v
iverilog -g2005 -s bench -Pbench.GRANULARITY=$granularity -o soc.vvp \
    "$here/bench.v" "$here/soc.v" "$cpu" hsc_monitor.v
vvp -n soc.vvp

# The bench has read the monitor's totals, and fails if any event was lost.
"$hsc" unpack ring.hex --profile soc --granularity $granularity --lost 0 -o monitor.hsc
"$hsc" report monitor.hsc --elf program.elf --top 5

"$hsc" run soc.vcd --bus axi --clock bench.soc.clk --prefix bench.soc.bus_ \
    --signal arvalid=bench.soc.load_valid --signal rvalid=none \
    --profile soc --granularity $granularity -o waveform.hsc >/dev/null
"$hsc" report monitor.hsc --csv >monitor.csv
# The waveform also gives bytes, in further columns.
"$hsc" report waveform.hsc --csv | cut -d, -f1-9 >waveform.csv
diff monitor.csv waveform.csv
echo
echo "The monitor and the waveform agree on every range."
