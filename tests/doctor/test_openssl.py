"""`tflibs doctor` finds who answers calls to OpenSSL. The real loader is the reference."""

import subprocess

import pytest

from tests.binary.support import ask, compile_to, kinds

pytestmark = pytest.mark.usefixtures("install")

# The program's exit code tells who answered: 1 for TensorFlow.
OPENSSL = "int SSL_CTX_new(void) { return 0; }"
FRAMEWORK = 'int SSL_CTX_new(void) { return 1; } const char* TF_text = "Op type not registered";'
CALLER = "int SSL_CTX_new(void); int NAME(void) { return SSL_CTX_new(); }"


def library(path, source, *flags, version=None):
    if version:
        (script := path.parent / "versions").write_text(f"{version} {{ global: *; }};")
        flags = (*flags, f"-Wl,--version-script={script}")
    return compile_to(path, source, *flags, language="c")


@pytest.mark.parametrize(
    ("version", "order", "taken"),
    [
        (None, "framework ssl", True),
        (None, "ssl framework", False),
        ("tensorflow", "framework ssl", True),
        ("tensorflow", "ssl framework", False),
        # Here the call comes from a library that was linked with OpenSSL's versions.
        (None, "client framework", True),
        (None, "client ssl framework", False),
        ("tensorflow", "client framework", False),
    ],
)
def test_the_order_and_the_versions_decide(capsys, tmp_path, version, order, taken):
    files = {
        "ssl": library(tmp_path / "libssl.so", OPENSSL, version="OPENSSL_3.0.0"),
        "framework": library(tmp_path / "libtensorflow_framework.so", FRAMEWORK, version=version),
    }
    files["client"] = library(tmp_path / "libweb.so", CALLER.replace("NAME", "get"), files["ssl"])
    # TensorFlow's own second library calls its BoringSSL by right.
    own = library(tmp_path / "libtensorflow_cc.so", CALLER.replace("NAME", "f"), files["framework"])
    source = CALLER.replace("NAME", "main")
    if "client" in order:
        source = "int get(void); int main(void) { return get(); }"
    linked = ["-Wl,--no-as-needed", *(files[name] for name in order.split()), own]
    program = compile_to(tmp_path / "program", source, *linked, language="c")

    assert subprocess.run([program], check=False).returncode == taken
    answer = ask(capsys, "doctor", program)
    assert kinds(answer) == ["openssl-takeover"] * taken
    for finding in answer.findings:
        (line,) = finding["evidence"]
        assert line.endswith(
            f"{'libweb.so' if 'client' in order else 'program'} gets SSL_CTX_new from it"
        )
        assert "-lssl -lcrypto" in finding["fix"]


def test_a_wheels_own_extensions_may_call_it(capsys, tmp_path):
    framework = library(tmp_path / "tensorflow/libtensorflow_framework.so.2", FRAMEWORK)
    library(tmp_path / "tensorflow/python/_pywrap.so", CALLER.replace("NAME", "f"), framework)
    assert ask(capsys, "doctor", tmp_path).findings == []
    library(tmp_path / "libplugin.so", CALLER.replace("NAME", "f"), framework)
    assert kinds(ask(capsys, "doctor", tmp_path)) == ["openssl-takeover"]
