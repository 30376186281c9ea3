import json
import os
import re
import signal
import subprocess
import sys

import pytest

import wsap
from tests.contracts import GOD_OBJECT, SOUND, declarations, definitions, schema, service, types, write
from tests.support import DATA, EXAMPLES, needs_data, run_wsap

SCAN = [sys.executable, "-m", "wsap", "scan"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal and signals")


def names(report, folder):
    return [os.path.relpath(contract.path, folder).replace(os.sep, "/") for contract in report.contracts]


def test_the_examples_show_each_antipattern():
    found = {
        os.path.basename(c.path): [each.rule for each in c.failures] for c in wsap.scan(EXAMPLES).contracts
    }
    assert found == {
        "customer-data.wsdl": ["chatty"],
        "legacy-gateway.wsdl": ["ambiguous"],
        "postcode.wsdl": [],
        "shipment.wsdl": [],
        "shop.wsdl": ["god-object"],
    }


def test_python_gets_what_the_command_prints_whatever_the_processes():
    alone, shared = (run_wsap("scan", EXAMPLES, "--format", "json", "--jobs", jobs).stdout for jobs in (1, 2))
    assert alone == shared
    assert json.loads(alone) == wsap.scan(EXAMPLES).to_dict()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("shipment.wsdl", 0),
        ("shop.wsdl", 1),
        ("shop.wsdl --fail-on error", 0),
        ("shop.wsdl --ignore god-object", 0),
        ("shop.wsdl --ignore god-object --fail-on info", 1),
        ("shop.wsdl --select chatty,ambiguous", 0),
        ("shop.wsdl --select chaty", 2),
        ("shipment.xsd", 0),
        ("qos.csv --fail-on never", 2),
    ],
)
def test_exit_status(arguments, status):
    assert run_wsap("scan", *arguments.split(), cwd=EXAMPLES).returncode == status


def test_bad_inputs_are_named_and_the_rest_is_scanned(tmp_path):
    write(tmp_path, {"cut.wsdl": definitions("\n<a"), "empty/readme.txt": ""})
    result = run_wsap("scan", "absent.wsdl", "cut.wsdl", "empty", EXAMPLES / "shop.wsdl", cwd=tmp_path)
    assert result.returncode == 2
    assert [line.split()[1] for line in result.stderr.splitlines()] == [
        "absent.wsdl:",
        "cut.wsdl:5:",
        "empty:",
    ]
    assert "warning[god-object]" in result.stdout and "2 could not be read, 1 folder" in result.stdout


def test_a_default_scan_loads_no_slow_library():
    trace = subprocess.run(
        [SCAN[0], "-X", "importtime", *SCAN[1:], EXAMPLES], capture_output=True, text=True
    ).stderr
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in trace.splitlines()}
    slow = {
        "sklearn",
        "pandas",
        "scipy",
        "xgboost",
        "zeep",
        "numpy",
        "javalang",
        "requests",
        "rich",
        "wordninja",
    }
    assert "wsap_rules" in loaded and not loaded & slow


def test_a_scan_of_one_sound_contract_loads_nothing_for_other_work(tmp_path):
    write(tmp_path, {"sound.wsdl": service(SOUND)})
    command = [SCAN[0], "-X", "importtime", *SCAN[1:], tmp_path / "sound.wsdl"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip().split(".")[-1] for line in trace.splitlines()}
    assert "wsdl11" in loaded and not loaded & {"wsdl20", "csv", "glance", "_diagnosis"}


def test_in_a_folder_each_root_is_scanned_once(tmp_path):
    def importing(location, rest=""):
        return definitions(f'<wsdl:import namespace="urn:test" location="{location}"/>{rest}')

    files = {
        "a/abstract.wsdl": service(SOUND),
        "z/root.WSDL": importing("../a/abstract.wsdl"),
        "loop/a.wsdl": importing("b.wsdl"),
        "loop/b.wsdl": importing("a.wsdl", '<wsdl:service name="S"/>'),
        "export/root.wsdl": definitions(types('<xs:include schemaLocation="schema.wsdl"/>')),
        "export/schema.wsdl": schema(""),
    }
    write(tmp_path, files)
    roots = ["export/root.wsdl", "loop/b.wsdl", "z/root.WSDL"]
    assert names(wsap.scan([tmp_path, tmp_path / "z"]), tmp_path) == roots
    assert names(wsap.scan([tmp_path / "a", tmp_path / "z"]), tmp_path) == ["z/root.WSDL"]
    assert names(wsap.scan([tmp_path, tmp_path / "a/abstract.wsdl"]), tmp_path) == [*roots, "a/abstract.wsdl"]


def test_a_folder_scan_sees_what_git_sees(tmp_path):
    paths = [
        "api/a",
        "api/build/b",
        "api/x.gen",
        "api/keep.gen",
        "api/sub/local",
        "api/sub/c",
        "api/top",
        "top",
    ]
    write(tmp_path, {f"{path}.wsdl": service(SOUND) for path in paths})
    write(
        tmp_path,
        {".gitignore": "build/\n*.gen.wsdl\n/top.wsdl\n!\n", "api/.gitignore": "!keep.*\r\nsub/local*\r\n"},
    )
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    listing = ["git", "ls-files", "--others", "--exclude-standard", "*.wsdl"]
    seen = subprocess.run(listing, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.split()
    assert len(seen) == 4
    assert sorted(names(wsap.scan(tmp_path / "api"), tmp_path)) == seen
    assert names(wsap.scan(tmp_path / "api/build"), tmp_path) == ["api/build/b.wsdl"]


def test_python_gets_the_findings_as_a_table():
    report = wsap.scan(EXAMPLES / "shop.wsdl")
    frame = report.to_frame()
    assert list(frame["rule"]) == [finding.rule for finding in report.findings]
    assert set(frame["contract"]) == {str(EXAMPLES / "shop.wsdl")}
    assert list(wsap.scan(EXAMPLES / "shipment.wsdl", select=["chatty"]).to_frame()) == list(frame)


def test_a_finding_in_a_contract_of_one_line_is_located_by_its_columns(tmp_path):
    text = service(GOD_OBJECT).replace("\n", " ")
    [finding] = wsap.scan(write(tmp_path, {"a.wsdl": text}), select=["god-object"]).findings
    assert (finding.line, finding.end_line) == (1, 1)
    assert text[finding.column - 1 : finding.end_column - 1] == '<wsdl:portType name="TestPort">'


def test_standard_input_finds_its_imports():
    text = (EXAMPLES / "shipment.wsdl").read_text()
    result = run_wsap(
        "scan", "-", "--stdin-filename", EXAMPLES / "draft.wsdl", "--format", "json", input=text
    )
    [contract] = json.loads(result.stdout)["contracts"]
    assert (contract["complete"], contract["operations"]) == (True, 5)


@pytest.mark.parametrize("option", ["--output", "--write-baseline"])
def test_the_output_never_replaces_a_contract(tmp_path, option):
    path = write(tmp_path, {"a.wsdl": service(SOUND), "b.wsdl": service(SOUND)})
    assert run_wsap("scan", option, "a.wsdl", "b.wsdl", cwd=tmp_path).returncode == 2
    assert path.read_text() == service(SOUND)


@pytest.mark.parametrize("edited", [schema("", "urn:renamed"), schema("")[:-9], schema("<a>" * 300)], ids=len)
def test_a_change_that_breaks_the_link_to_a_schema_still_finds_its_users(tmp_path, edited):
    wish = '<xs:import namespace="urn:test" schemaLocation="http://example.invalid/?xsd=xsd0"/>'
    write(
        tmp_path,
        {"s.wsdl": definitions(types(wish, "urn:x") + "".join(declarations(SOUND)[1])), "t.xsd": edited},
    )
    assert run_wsap("scan", "--changed", "t.xsd", cwd=tmp_path).returncode in (1, 2)


def test_a_console_that_is_not_utf8_gets_any_name(tmp_path):
    path = write(tmp_path, {"s.wsdl": service(GOD_OBJECT, "Магазин")})
    assert "МагазинPort has" in run_wsap("scan", path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout


def test_copies_of_a_service_are_found_across_files(tmp_path):
    write(
        tmp_path,
        {"a.wsdl": service(SOUND), "b.wsdl": service(SOUND, "Copy"), "c.wsdl": service(GOD_OBJECT[:5])},
    )
    [finding] = wsap.scan(tmp_path, select=["duplicated-service"]).findings
    assert finding.file.endswith("b.wsdl") and "a.wsdl" in finding.message


def test_a_finding_in_a_shared_file_is_shown_once(tmp_path):
    components, items = declarations(SOUND)
    root = definitions(types('<xs:include schemaLocation="t.xsd"/>') + "".join(items))
    broken = schema("".join(components) + '<xs:element name="E" type="tns:Absent"/>')
    write(tmp_path, {"a.wsdl": root, "b.wsdl": root, "t.xsd": broken})
    report = wsap.scan(tmp_path, select=["unresolved-reference"])
    assert [len(each.findings) for each in report.contracts] == [1, 1] and len(report.findings) == 1


@posix_only
@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_is_for_terminals_that_want_it(no_color):
    reader, terminal = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*SCAN, EXAMPLES / "postcode.wsdl"], stdout=terminal, env=environment, check=False)
    shown = os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert (b"\x1b[" in shown) == (not no_color)


@posix_only
def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*SCAN, EXAMPLES], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@posix_only
def test_ctrl_c_ends_quietly(tmp_path):
    os.mkfifo(tmp_path / "slow.wsdl")
    process = subprocess.Popen([*SCAN, tmp_path / "slow.wsdl"], stderr=subprocess.PIPE)
    # Opening returns once the scan is reading.
    with (tmp_path / "slow.wsdl").open("w"):
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip() == b""
    assert process.returncode == 130


def test_the_help_groups_the_commands():
    listed = re.findall(r"(?m)^(?:(\w[\w ]+):$|  (scan|audit|train)  )", run_wsap("--help").stdout)
    assert " ".join(map("".join, listed)) == "Options Every day scan An estate audit Research train"


def test_version_help_and_completion():
    assert run_wsap("--version").stdout == f"wsap {wsap.__version__}\n"
    assert "wsap scan service.wsdl" in run_wsap("scan", "--help").stdout
    asking = {"_WSAP_COMPLETE": "complete_bash", "COMP_WORDS": "wsap scan --write", "COMP_CWORD": "2"}
    assert run_wsap(env=os.environ | asking).stdout.split() == ["--write-baseline"]


@needs_data
def test_all_the_labelled_services_are_analysed():
    report = json.loads(run_wsap("scan", DATA / "antipatterns", "--format", "json").stdout)
    assert [(each["status"], each["complete"]) for each in report["contracts"]] == [("analysed", True)] * 185
