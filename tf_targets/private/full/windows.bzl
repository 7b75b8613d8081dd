"""A DLL and its import library."""

load("//tf_targets/private:shared_files.bzl", "INTERNAL")

def windows_library(name, api, deps, hdrs, checks, def_file, visibility):
    """Defines `name`, the files, and `api`, which can stand in `deps`.

    Args:
      name: Such as "libtensorflow", for tensorflow.dll and tensorflow.lib.
      api: The name of the `cc_library`.
      deps: The libraries to link.
      hdrs: A target with the headers.
      checks: Targets that must build too.
      def_file: Lists the symbols to export besides those that the source marks, or None.
      visibility: Of both targets.
    """
    dll, lib = [name[len("lib"):] + suffix for suffix in [".dll", ".lib"]]
    native.cc_binary(name = dll, deps = deps, linkshared = 1, linkstatic = 1, win_def_file = def_file, **INTERNAL)
    native.filegroup(name = name + "_interface", srcs = [dll], output_group = "interface_library", **INTERNAL)
    native.genrule(name = name + "_import_library", srcs = [name + "_interface"], outs = [lib], cmd = "cp $< $@", **INTERNAL)
    native.cc_import(name = name + "_import", interface_library = lib, shared_library = dll, **INTERNAL)
    native.filegroup(name = name, srcs = [dll, lib] + checks, visibility = visibility)
    native.cc_library(name = api, data = checks, deps = [hdrs, name + "_import"], visibility = visibility)
