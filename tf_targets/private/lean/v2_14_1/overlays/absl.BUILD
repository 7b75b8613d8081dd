load("@tflibs//tf_targets/private/compile:units.bzl", "cc_units")
load("@tflibs//tf_targets/private/lean:platforms.bzl", "by_system")
load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    hdrs = glob([
        "absl/**/*.h",
        "absl/**/*.inc",
    ]),
    includes = ["."],
)

cc_units(
    name = "absl",
    srcs = glob(
        [
            "absl/base/**/*.cc",
            "absl/container/internal/*.cc",
            "absl/debugging/**/*.cc",
            "absl/hash/internal/*.cc",
            "absl/numeric/*.cc",
            "absl/profiling/internal/*.cc",
            "absl/status/*.cc",
            "absl/strings/**/*.cc",
            "absl/synchronization/**/*.cc",
            "absl/time/**/*.cc",
            "absl/types/*.cc",
        ],
        exclude = [
            "**/*benchmark*",
            "**/*test*",
            "**/failure_signal_handler.cc",
            "**/pow10_helper.cc",
            "**/print_hash_of.cc",
            "**/scoped_set_env.cc",
            "**/stack_consumption.cc",
        ],
    ),
    # It then uses thread_local, and needs no POSIX threads.
    copts = by_system(
        posix = [],
        windows = ["-DABSL_FORCE_THREAD_IDENTITY_MODE=2"],
    ),
    files_per_unit = 17,
    private_names = {
        "/charconv_parse.cc": ["kAsciiToInt"],
        "/cord.cc": ["CreateFlat"],
        "/time/format.cc": ["unix_epoch"],
        "/time_zone_fixed.cc": [
            "Format02d",
            "kDigits",
        ],
        "/time_zone_posix.cc": [
            "ParseInt",
            "ParseOffset",
            "kDigits",
        ],
    },
    deps = [":headers"],
)
