"""The wheel that maturin makes of the binary in $HSC, installed far from the checkout."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import hsc
import pytest

TESTS = Path(__file__).resolve().parent
# No $HSC, no $PYTHONPATH and nothing on PATH.
CLEAN = {"PATH": "/absent"}
PROBE = "import hsc; print(hsc.binary(), hsc.run('trace.csv')['totals']['seen'])"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    work = tmp_path_factory.mktemp("wheel")
    maturin = [Path(sys.executable).with_name("maturin"), "build", "--out", work]
    maturin += ["--target-dir", work, "--compression-method", "stored"]
    # A copy, since maturin moves what cargo has built.
    built = shutil.copy(hsc.binary(), work / "hsc")
    cargo = {"CARGO": str(TESTS / "built_cargo.py"), "BUILT_HSC": str(built)}
    subprocess.run(maturin, cwd=TESTS.parent, env=os.environ | cargo, check=True)
    (wheel,) = work.glob("*.whl")
    yield wheel
    shutil.rmtree(work)


def install(wheel, *options):
    venv.create("clean")
    pip = [sys.executable, "-m", "pip", "--isolated", "--python", "clean/bin/python"]
    subprocess.run([*pip, "install", "--no-index", *options, wheel], check=True)


def output(*command, **variables):
    return subprocess.check_output(command, env=CLEAN | variables, text=True)


def test_the_wheel_runs_the_demo_and_its_package_finds_its_binary(wheel, tmp_path):
    install(wheel)
    assert "lost 0" in output("clean/bin/hsc", "demo")
    assert "module hsc_monitor" in Path("hsc-demo/hsc_monitor.v").read_text()
    assert output("clean/bin/python", "-c", PROBE) == f"{tmp_path}/clean/bin/hsc 3\n"
    chosen = str(hsc.binary())
    assert output("clean/bin/python", "-c", PROBE, HSC=chosen) == f"{chosen} 3\n"
    assert len(list(tmp_path.glob("clean/lib/*/site-packages/hsc/py.typed"))) == 1

    core = ["clean/bin/python", "-c", "import hsc.litex"]
    refusal = subprocess.run(core, env=CLEAN, capture_output=True, check=False)
    assert b"pip install litex" in refusal.stderr


def test_it_finds_its_binary_in_a_target_directory_too(wheel, tmp_path):
    install(wheel, "--target", "vendor")
    found = output("clean/bin/python", "-c", PROBE, PYTHONPATH="vendor")
    assert found == f"{tmp_path}/vendor/bin/hsc 3\n"
