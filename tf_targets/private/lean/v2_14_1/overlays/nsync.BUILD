load("@tflibs//tf_targets/private/compile:units.bzl", "cc_units")
load("@tflibs//tf_targets/private/lean:platforms.bzl", "by_system")
load("@tflibs_cc//:rules.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    hdrs = glob(["public/*.h"]),
    includes = ["public"],
)

cc_library(
    name = "internal_headers",
    defines = [
        "NSYNC_ATOMIC_CPP11",
        "NSYNC_USE_CPP11_TIMEPOINT",
    ],
    includes = by_system(
        posix = ["platform/c++11.futex"],
        windows = [],
    ) + [
        # do not sort: the first platform.h wins.
        "platform/c++11",
        "platform/gcc",
        "platform/posix",
        "internal",
    ],
    textual_hdrs = glob([
        "internal/*.h",
        "platform/**/*.h",
    ]),
)

# Its C files are compiled as C++, which puts them into the namespace that TensorFlow expects.
cc_units(
    name = "nsync",
    srcs = glob(
        ["internal/*.c"],
        exclude = ["internal/sem_wait_no_note.c"],
    ) + [
        "platform/c++11/src/nsync_panic.cc",
        "platform/c++11/src/time_rep_timespec.cc",
        "platform/c++11/src/yield.cc",
    ] + by_system(
        posix = [
            "platform/linux/src/nsync_semaphore_futex.c",
            "platform/posix/src/per_thread_waiter.c",
        ],
        windows = [
            "platform/c++11/src/nsync_semaphore_mutex.cc",
            "platform/c++11/src/per_thread_waiter.cc",
        ],
    ),
    private_hdrs = [":internal_headers"],
    deps = [":headers"],
)
