"""`tflibs why SYMBOL LIBRARY...`"""

import re
import shutil
import subprocess

import pytest

from tests.binary.support import ask, compile_to, kinds, synthetic_object
from tflibs import cli

EXPORTED, HIDDEN, ABSENT = "library-not-linked", "symbol-not-exported", "symbol-absent"
ABI, STANDARD, SKEW = "cxx11-abi-mismatch", "cxx-standard-mismatch", "header-library-mismatch"
NEW_STRING = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"


@pytest.mark.parametrize(
    ("symbol", "library", "expected"),
    [
        ("_ZNK10tensorflow7Session4SizeEv", "libnew.so", [EXPORTED]),
        ("__ZNK10tensorflow7Session4SizeEv", "libnew.a", [EXPORTED]),
        ("TF_Version@@VERS_1.0", "libstripped.so", [EXPORTED]),
        ("a.c:3: undefined reference to `TF_Version'", "core.o", [EXPORTED]),
        ("tensorflow::Session::Session(void)", "libnew.so", [EXPORTED]),
        ("tensorflow::Session::~Session()", "libnew.so", [EXPORTED]),
        ("vtable for tensorflow::Session", "libnew.so", [EXPORTED]),
        ("tensorflow::Session::operator<(const tensorflow::Session &)", "libnew.so", [EXPORTED]),
        (f"tensorflow::Log({NEW_STRING} const&)", "libnew.so", [EXPORTED]),
        ("float tensorflow::Flat<float>()", "libnew.so", [EXPORTED]),
        ("Session::Run", "libnew.so", [EXPORTED]),
        ("tensorflow::Name", "libnew.so", [EXPORTED]),
        ("tensorflow::Secret(int)", "libnew.so", [HIDDEN]),
        ("tensorflow::Secret(int)", "libnew.a", [EXPORTED]),
        ("_ZN10tensorflow7PrivateEi", "libnew.a", [HIDDEN]),
        ("_ZN10tensorflow3LogERKSs", "libnew.so", [ABI]),
        ("tensorflow::Name()", "libnew.a", [ABI]),
        ("tensorflow::Name[abi:cxx11]", "libold.so", [ABI]),
        ("tensorflow::kDevice", "libnew.so", [ABI]),
        ("tensorflow::Parse(absl::lts_20230125::string_view)", "libnew.so", [STANDARD]),
        ("tensorflow::Join(std::string const&, absl::string_view)", "libnew.so", [ABI, STANDARD]),
        ("tensorflow::Log(std::__1::string const&)", "libnew.so", ["cxx-library-mismatch"]),
        ("TF_Version()", "libnew.so", ["language-linkage-mismatch"]),
        ("tensorflow::Session::Size()", "libnew.so", [SKEW]),
        ("tensorflow::Log(std::string const&, int)", "libnew.so", [SKEW]),
        ("tensorflow::io::Moved(int)", "libnew.so", [SKEW]),
        ("double tensorflow::Flat<double>()", "libnew.so", [ABSENT]),
        ("other::Log(std::string const&)", "libnew.so", [ABSENT]),
        ("TF_Vers", "libnew.so", [ABSENT]),
        # The tag is on every such symbol, and does not make it a matter of the ABI.
        ("tensorflow::Gone[abi:cxx11]()", "libold.so", [ABSENT]),
        ("tensorflow::Gone()", "libuser.so", ["framework-not-linked"]),
    ],
)
def test_which_cause_holds(capsys, files, symbol, library, expected):
    answer = ask(capsys, "why", symbol, files / library)
    assert (answer.code, kinds(answer)) == (0, expected)


@pytest.mark.parametrize(
    ("symbol", "library", "flag"),
    [
        ("tensorflow::Name()", "libnew.so", "-D_GLIBCXX_USE_CXX11_ABI=1"),
        ("tensorflow::Name[abi:cxx11]()", "libold.so", "-D_GLIBCXX_USE_CXX11_ABI=0"),
        ("tensorflow::Parse(absl::string_view)", "libnew.so", "-std=c++17"),
    ],
)
def test_the_fix_names_the_librarys_setting(capsys, files, symbol, library, flag):
    assert flag in ask(capsys, "why", symbol, files / library).findings[0]["fix"]


@pytest.mark.parametrize(
    ("parameters", "change"),
    [
        ("double const*, int", "adds parameter 3: tensorflow::Profile*"),
        ("double const*, long, tensorflow::Profile*", "parameter 2 is int, not long"),
        ("double const*, bool, int, tensorflow::Profile*", "lacks parameter 2: bool"),
    ],
)
def test_the_nearest_overload_and_its_difference(capsys, files, parameters, change):
    symbol = f"tensorflow::Session::Run({parameters})"
    _, found, difference = ask(capsys, "why", symbol, files / "libnew.so").findings[0]["evidence"]
    assert found.endswith("Run(double const*, int, tensorflow::Profile*)")
    assert difference == f"the library's {change}"


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
def test_each_line_of_a_real_linkers_complaint(capsys, files, tmp_path, linker):
    if not shutil.which(f"ld.{linker}"):
        pytest.skip(f"needs ld.{linker}")
    inputs = [files / "user.o", files / "libnew.so", "-o", tmp_path / "x.so"]
    command = ["g++", "-shared", "-Wl,-z,defs", f"-fuse-ld={linker}", *inputs]
    log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    lines = {line for line in log.splitlines() if re.search("undefined (ref|symbol)", line)}
    found = {
        (
            re.search(r"tensorflow::(\w+)", line)[1],
            *kinds(ask(capsys, "why", "--symbol", line, inputs[1])),
        )
        for line in lines
        if "tensorflow::" in line
    }
    expected = {"Session": SKEW, "Log": ABI, "Name": ABI, "Parse": STANDARD, "Secret": HIDDEN}
    assert found == {*expected.items(), ("Gone", ABSENT)}


def test_an_exact_export_outranks_other_files(capsys, files):
    (finding,) = ask(capsys, "why", "tensorflow::Name()", files).findings
    assert finding["kind"] == EXPORTED
    assert "libold.so" in finding["cause"]


def test_a_stripped_library_may_hide_it(capsys, files):
    (finding,) = ask(capsys, "why", "tensorflow::Secret(int)", files / "libstripped.so").findings
    assert finding["kind"] == ABSENT
    assert "stripped" in finding["cause"]


def test_the_framework_is_found_through_the_library_that_needs_it(capsys, files, tmp_path):
    shutil.copy(files / "libstripped.so", tmp_path / "libtensorflow_framework.so")
    flags = [f"-L{tmp_path}", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-ltensorflow_framework"]
    library = compile_to(tmp_path / "libtensorflow_cc.so", "", *flags)
    (finding,) = ask(capsys, "why", "tensorflow::Session::Session()", library).findings
    assert finding["kind"] == "framework-not-linked"
    assert finding["fix"].startswith(f"put {tmp_path}/libtensorflow_framework.so on the link line")


def test_another_architecture_is_named(capsys, tmp_path):
    (path := tmp_path / "a.o").write_bytes(synthetic_object(["f"], machine=22, order=">"))
    assert "for s390" in ask(capsys, "why", "f", path).findings[0]["evidence"][0]


def test_nothing_is_run(capsys, tmp_path):
    mark = tmp_path / "ran"
    source = f'#include <fcntl.h>\nint ran = creat("{mark}", 0600);'
    library = compile_to(tmp_path / "a.so", source)
    assert kinds(ask(capsys, "why", "ran", library)) == [EXPORTED]
    assert ask(capsys, "why", library).findings == ask(capsys, "doctor", library).findings == []
    assert not mark.exists()


def test_control_characters_do_not_reach_the_terminal(capsys, tmp_path):
    (path := tmp_path / "a\x1b[2J.o").write_bytes(synthetic_object(["_Z1f4\x1b[2J"]))
    assert cli.main(["why", "f(int)", str(path)]) == 0
    out = capsys.readouterr().out
    assert "f(\\x1b[2J)" in out
    assert "\x1b" not in out
