# The user's own package. The op library leaves out `alwayslink` on purpose.
cc_library(
    name = "own_op",
    srcs = ["own_op.cc"],
    visibility = ["//visibility:public"],
    deps = ["@org_tensorflow//tensorflow/core:framework"],
)

cc_binary(
    name = "over_c_api",
    srcs = ["run_ops.c"],
    deps = ["//tf_targets:c_api"],
)

cc_binary(
    name = "over_cc_api",
    srcs = ["session.cc"],
    deps = ["//tf_targets:cc_api"],
)

cc_binary(
    name = "over_shared",
    srcs = ["run_ops.c"],
    tags = ["manual"],
    deps = ["//tf_targets:libtensorflow"],
)

# What people try first: a program with an archive's name.
cc_binary(
    name = "libtensorflow_gpu.a",
    srcs = ["run_ops.c"],
    linkstatic = 1,
    tags = ["manual"],
    deps = [
        "@org_tensorflow//tensorflow/c:c_api",
        "@org_tensorflow//tensorflow/core:tensorflow",
    ],
)
