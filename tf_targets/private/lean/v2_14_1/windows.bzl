"""What 2.14.1 needs to compile for Windows with MinGW. Paths start below tensorflow/."""

WINDOWS_DEFINES = [
    "NOGDI",
    "NOMINMAX",
    "WIN32_LEAN_AND_MEAN",
    "_USE_MATH_DEFINES",
    # Its own functions are not imported,
    "TF_COMPILE_LIBRARY",
    # and the DLL's .def file alone says which are exported.
    "dllexport=",
]

WINDOWS_LINKOPTS = ["-ldbghelp", "-lshlwapi", "-lws2_32"]

# These include <windows.h>, whose macros would break the files that follow in a compile.
_APART = ["tsl/platform/env.cc", "tsl/platform/path.cc", "tsl/platform/profile_utils/cpu_utils.cc"]

def _in(folder, names):
    return ["tsl/platform/%s/%s.cc" % (folder, name) for name in names.split(" ")]

# Windows leaves these out of the compiles in runtime.bzl, and adds those below.
POSIX_RUNTIME = _APART + _in("default", "env env_time load_library port posix_file_system")
WINDOWS_RUNTIME = [_APART, _in("windows", "env env_time error_windows load_library port wide_char windows_file_system")]

def _lower_case(*headers):
    """MinGW's headers are named so, and Linux tells the difference."""
    return ["#include <%s.h>" % name for header in headers for name in [header, header.lower()]]

def _as_utf8(name, wide):
    """Each wide character was cut to a byte, which broke every path with an accent."""
    return ["%s(%s.begin(), %s.end())" % (name, wide, wide), "%s = WideCharToUtf8(%s)" % (name, wide)]

_FOLDER = "tensorflow/tsl/platform/"
_FOR_MSVC = "#%s\n// Visual Studio defines a builtin function%s"
_IF_POSIX = "#if %s || \\\n    defined(PLATFORM_GOOGLE)\n%s"

WINDOWS_EDITS = {
    "tensorflow/core/common_runtime/pool_allocator.cc": ["#ifndef _MSC_VER", "#ifndef _WIN32"],
    _FOLDER + "cpu_info.cc": [_FOR_MSVC % (test, rest) for rest in [" for", ", so"] for test in ["ifdef PLATFORM_WINDOWS", "if 0"]],
    # It takes the portable runtime for a sign of POSIX.
    _FOLDER + "file_system.cc": [
        _IF_POSIX % (test, rest)
        for rest in ["#include", "  // We avoid"]
        for test in ["defined(PLATFORM_POSIX) || defined(IS_MOBILE_PLATFORM)", "!defined(_WIN32)"]
    ],
    _FOLDER + "random.cc": ['device("/dev/urandom");', 'device(\n#ifdef _WIN32\n"rand_s"\n#else\n"/dev/urandom"\n#endif\n);'],
    _FOLDER + "windows/env.cc": _lower_case("Shlwapi", "Windows"),
    _FOLDER + "windows/env_time.cc": ["000i64", "000"],
    _FOLDER + "windows/error_windows.cc": _lower_case("Windows", "Winsock2"),
    _FOLDER + "windows/load_library.cc": _lower_case("Shlwapi"),
    _FOLDER + "windows/port.cc": _lower_case("Windows"),
    # A path that is not UTF-8 is in the program's code page, as those in `argv` are.
    _FOLDER + "windows/wide_char.cc": _lower_case("Windows") + [
        "  int size_required = MultiByteToWideChar(CP_UTF8,",
        "  const UINT page = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8str.c_str(), -1, NULL, 0) ? CP_UTF8 : CP_ACP;\n" +
        "  int size_required = MultiByteToWideChar(page,",
        "  MultiByteToWideChar(CP_UTF8, 0,",
        "  MultiByteToWideChar(page, 0,",
    ],
    _FOLDER + "windows/windows_file_system.cc": _lower_case("Shlwapi", "Windows") + _as_utf8("dirname_final", "ws1") + _as_utf8("str_final_fname", "ws_final_fname") + [
        # The long form of a path on a network share has a prefix of its own.
        "    uncPath = ws_final_path;\n",
        "    uncPath = ws_final_path;\n  } else if (wcPath[0] == '\\\\' && wcPath[1] == '\\\\' && wcPath[2] != '.') {\n" +
        '    uncPath = L"\\\\\\\\?\\\\UNC" + ws_final_path.substr(1);\n',
    ],
}
