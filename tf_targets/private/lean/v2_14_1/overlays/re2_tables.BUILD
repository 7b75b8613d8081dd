filegroup(
    name = "re2_tables",
    srcs = [
        "re2/perl_groups.cc",
        "re2/unicode_casefold.cc",
        "re2/unicode_groups.cc",
    ],
    visibility = ["//visibility:public"],
)
