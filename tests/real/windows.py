"""Links programs with the pinned MinGW that a Bazel has fetched, and runs them under Wine."""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.workspaces import run

TRIPLE = "x86_64-w64-mingw32"
OF_WINDOWS = re.compile(r"(advapi32|api-ms-win-[\w-]+|dbghelp|kernel32|shlwapi|ws2_32)\.dll")
# Without the C runtime, so that nothing of MinGW's is in the link.
BARE_PROGRAM = """__declspec(dllimport) {declaration};
int start(void) {{ return !({condition}); }}
"""
CMAKE = """cmake_minimum_required(VERSION 3.21)
project(program C)
find_package(TensorFlow REQUIRED)
add_executable(program {sources})
target_link_libraries(program PRIVATE TensorFlow::tensorflow)
add_custom_command(TARGET program POST_BUILD
  COMMAND ${{CMAKE_COMMAND}} -E copy $<TARGET_RUNTIME_DLLS:program> $<TARGET_FILE_DIR:program>)
"""


class Windows:
    def __init__(self, output_base, folder):
        (self.bin,) = Path(output_base, "external").glob("*toolchain_windows_x86_64/gcc/bin")
        self.env = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}

    def tool(self, name):
        return self.bin / f"{TRIPLE}-{name}"

    def starter(self, program):
        """A script that runs the program."""
        start = ["env", *(f"{name}={value}" for name, value in self.env.items()), "wine", program]
        script = Path(f"{program}.sh")
        script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, start))} "$@"\n')
        script.chmod(0o755)
        return script

    def program(self, sdk, folder, *inputs, compiler="gcc"):
        run(self.tool(compiler), *inputs, "-fuse-ld=lld", "-static", "-o", folder / "program.exe")
        shutil.copy(sdk / "lib/tensorflow.dll", folder)
        return self.starter(folder / "program.exe")

    def cmake_program(self, sdk, folder, *sources):
        """CMake itself puts the DLL beside it."""
        text = CMAKE.format(sources=" ".join(f'"{source}"' for source in sources))
        (folder / "CMakeLists.txt").write_text(text)
        choices = {
            "SYSTEM_NAME": "Windows",
            "C_COMPILER": self.tool("gcc"),
            "RC_COMPILER": self.tool("windres"),
            "EXE_LINKER_FLAGS": "-fuse-ld=lld",
            "PREFIX_PATH": sdk,
        }
        run("cmake", "-B", "build", *(f"-DCMAKE_{k}={v}" for k, v in choices.items()), cwd=folder)
        run("cmake", "--build", "build", cwd=folder)
        return self.starter(folder / "build/program.exe")

    def assert_lld_link_takes(self, sdk, folder, **call):
        """Links as MSVC would, and runs the program."""
        (folder / "bare.c").write_text(BARE_PROGRAM.format(**call))
        run(self.tool("gcc"), "-c", "bare.c", cwd=folder)
        flags = ["/entry:start", "/subsystem:console", "/nodefaultlib", "/WX", "/opt:ref"]
        run("lld-link", *flags, "bare.o", sdk / "lib/tensorflow.lib", cwd=folder)
        shutil.copy(sdk / "lib/tensorflow.dll", folder)
        run(self.starter(folder / "bare.exe"))
        # Each function is a member in Microsoft's short format, which starts so.
        members = (sdk / "lib/tensorflow.lib").read_bytes().count(b"`\n\0\0\xff\xff")
        assert members == len(self.exports(sdk))

    def exports(self, sdk):
        table = self._headers(sdk).partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
        return {line.split()[-1] for line in table.splitlines()[1:] if "[" in line}

    def assert_needs_only_windows(self, sdk):
        needed = re.findall(r"DLL Name: (.*)", self._headers(sdk))
        assert needed and all(OF_WINDOWS.fullmatch(name.lower()) for name in needed), needed

    def _headers(self, sdk):
        return run(self.tool("objdump"), "-p", sdk / "lib/tensorflow.dll")


@contextmanager
def windows_in(output_base, folder):
    """Stops Wine's server afterwards, and removes its files, which are large."""
    windows = Windows(output_base, folder)
    env = {**os.environ, **windows.env}
    # Its background programs would hold the pipes of the first program that starts them.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": env}
    Path(env["WINEPREFIX"]).mkdir()
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    try:
        subprocess.run(["wine", "wineboot"], check=True, **quiet)
        yield windows
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)
        shutil.rmtree(env["WINEPREFIX"], ignore_errors=True)
