load("@tflibs//tf_targets/private/compile:units.bzl", "cc_units")
load("@tflibs//tf_targets/private/lean:platforms.bzl", "by_system")
load("@tflibs_cc//:rules.bzl", "cc_binary", "cc_library")

package(default_visibility = ["//visibility:public"])

NOT_LIBRARY = [
    "**/*mock*",
    "**/*_test*",
    "**/*unittest*",
    "**/test_*",
]

# It must precede json_util.h in its unit, whose namespace `util::internal` hides the one it means.
DIFFERENCER = ["src/google/protobuf/util/message_differencer.cc"]

RUNTIME = DIFFERENCER + glob(
    [
        "src/google/protobuf/*.cc",
        "src/google/protobuf/io/*.cc",
        "src/google/protobuf/stubs/*.cc",
        "src/google/protobuf/util/**/*.cc",
    ],
    exclude = NOT_LIBRARY + DIFFERENCER + ["**/*.pb.cc"],
)

WELL_KNOWN = glob(["src/google/protobuf/*.pb.cc"])

# Some files end with protobuf's own macros still defined.
UNDEFINE = """\
#ifdef PROTOBUF_VERSION
#include "google/protobuf/port_undef.inc"
#endif"""

PRIVATE_NAMES = {
    ".pb.cc": [
        "file_default_instances",
        "schemas",
    ],
    "/extension_set.cc": ["cpp_type"],
}

filegroup(
    name = "well_known_protos",
    srcs = glob(
        ["src/google/protobuf/*.proto"],
        exclude = NOT_LIBRARY,
    ),
)

cc_library(
    name = "headers",
    includes = ["src"],
    textual_hdrs = glob(
        [
            "src/**/*.h",
            "src/**/*.inc",
        ],
        exclude = NOT_LIBRARY + ["src/google/protobuf/compiler/**"],
    ),
)

cc_units(
    name = "protobuf",
    srcs = RUNTIME + WELL_KNOWN,
    # Some include <windows.h>, whose macros have these names too.
    after_each = UNDEFINE + by_system(
        posix = "",
        windows = "\n#undef ERROR\n#undef GetCurrentTime\n#undef GetMessage",
    ),
    files_per_unit = 12,
    private_names = PRIVATE_NAMES,
    deps = [":headers"],
)

cc_library(
    name = "compiler_headers",
    textual_hdrs = glob([
        "src/google/protobuf/compiler/*.h",
        "src/google/protobuf/compiler/cpp/*.h",
    ]),
    deps = [":headers"],
)

cc_units(
    name = "compiler",
    srcs = RUNTIME + WELL_KNOWN + glob(
        [
            "src/google/protobuf/compiler/*.cc",
            "src/google/protobuf/compiler/cpp/*.cc",
        ],
        exclude = NOT_LIBRARY + ["**/main.cc"],
    ),
    after_each = UNDEFINE,
    files_per_unit = 12,
    optimise = "none",
    private_names = PRIVATE_NAMES,
    deps = [":compiler_headers"],
)

cc_binary(
    name = "protoc",
    srcs = ["protoc_main.cc"],
    linkopts = ["-pthread"],
    deps = [":compiler"],
)
