"""run, record and report, against the binary in $HSC."""

import os
import signal
import subprocess
import sys
import time
import typing
from pathlib import Path

import hsc
import pytest


def counts(report):
    return [(it["address"], it["reads"], it["writes"]) for it in report["ranges"]]


def test_run_record_and_report_give_the_same_ranges(trace):
    ran = hsc.run(trace, granularity=64, output="ran.hsc")
    assert ran["exact"] and counts(ran) == [("0x100", 2, 0), ("0x2100", 0, 1)]
    recorded = hsc.record(f"sim:{trace}", "live.hsc", granularity=64, duration=60.5)
    assert counts(recorded) == counts(hsc.report("ran.hsc")) == counts(ran)
    both = hsc.report("ran.hsc", Path("live.hsc"))
    assert counts(both) == [("0x100", 4, 0), ("0x2100", 0, 2)]


def test_keywords_become_options(trace):
    report = hsc.run(
        trace, monitors="map", sources=[1, 2], no_split=True, records=False, elf=None
    )
    assert report["settings"]["watch"]["sources"] == [1, 2]
    assert not report["settings"]["split"] and "records" not in report
    assert hsc.run(trace, type=["write", "lock"])["totals"]["filtered"] == 2
    assert hsc.run(trace, link=115200, rate=1e6)["totals"]["seen"] == 3
    with pytest.raises(hsc.Error, match="nonsense"):
        hsc.run(trace, signal={"ack": "tb.done", "nonsense": "tb.x"})


@pytest.mark.parametrize("name", ["-", "--help", "-o", "a b; touch $(echo x)", "é"])
def test_a_path_stays_a_path(trace, name):
    capture = hsc.run(trace, output=name)
    assert hsc.report(name)["ranges"] == capture["ranges"]
    trace.replace(name)
    assert hsc.run(Path(name))["totals"]["seen"] == 3
    assert os.listdir() == [name]


def test_a_failure_has_the_command_s_message_and_status(trace):
    with pytest.raises(hsc.Error, match="^cannot open absent.csv") as failure:
        hsc.run("absent.csv")
    assert failure.value.status == 1
    with pytest.raises(hsc.Error, match="similar.*--granularity") as failure:
        hsc.run(trace, granulrity=64)
    assert failure.value.status == 2
    with pytest.raises(hsc.Error, match="rank's number"):
        hsc.record(f"sim:{trace}", "job.{rank}.hsc")


def test_a_result_that_is_not_exact_warns_at_the_caller(trace):
    hsc.run(trace, output="cut.hsc")
    Path("cut.hsc").write_bytes(Path("cut.hsc").read_bytes()[:-4])
    with pytest.warns(UserWarning, match="NOT exact") as warnings:
        assert not hsc.report("cut.hsc")["exact"]
    assert warnings[0].filename == __file__


def test_a_wrong_hsc_variable_is_not_passed_over(monkeypatch):
    monkeypatch.setenv("HSC", "/absent/hsc")
    with pytest.raises(hsc.Error, match=r"\$HSC is /absent/hsc"):
        hsc.binary()


def test_ctrl_c_ends_a_recording_with_its_report(trace):
    script = (
        "import hsc, signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "print(hsc.record('serial:board', 'live.hsc')['exact'])"
    )
    serve = [hsc.binary(), "serve", trace, "--link", "board"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            python = subprocess.Popen(
                [sys.executable, "-c", script],
                env=os.environ | {"PYTHONPATH": str(Path(hsc.__file__).parents[1])},
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            while python.poll() is None and not Path("live.hsc").exists():
                time.sleep(0.05)
            os.killpg(python.pid, signal.SIGINT)
            assert python.communicate(timeout=120)[0] == b"True\n"
        finally:
            server.kill()


def assert_is_a(value, kind):
    if typing.is_typeddict(kind):
        fields = typing.get_type_hints(kind)
        assert kind.__required_keys__ <= value.keys() <= fields.keys()
        for key, each in value.items():
            assert_is_a(each, fields[key])
    elif type(None) in typing.get_args(kind):
        if value is not None:
            assert_is_a(value, typing.get_args(kind)[0])
    elif typing.get_origin(kind) is list:
        for each in value:
            assert_is_a(each, typing.get_args(kind)[0])
    else:
        assert isinstance(value, typing.get_origin(kind) or kind)


@pytest.mark.filterwarnings("ignore:NOT exact")
def test_the_types_are_those_of_the_json(trace):
    lines = "".join(f" L {0x1000 * page:x},4\n" for page in range(1, 5000))
    trace.write_text(lines)
    options = {"elf": [hsc.binary()] * 2, "load_address": [0, 1 << 32], "records": True}
    options["memory_map"] = trace.with_name("csr.csv")
    options["memory_map"].write_text("memory_region,ram,0x0,65536,cached")
    options |= {"link": 1200, "rate": 100e6}
    report = hsc.run(trace, monitors="map", map_entries=64, **options)
    assert report["coarse"] and report["symbols"] and report["regions"]
    assert_is_a(report, hsc.types.Report)
