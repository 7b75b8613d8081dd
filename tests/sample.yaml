# The long tests from which each CI run takes a few (`scripts/test --sample COMMIT`).
#
# A group is a regular expression for the start of pytest's test ids, and its tests share one build.
# List only what takes under two minutes on a cold machine, and needs no tool that only --all installs.

# The most seconds that one run's groups take together.
budget: 240

# Each group's seconds: twice its time on two cores, rounded up, and 30 for downloading its Bazel.
groups:
  tests/cache/test_compiler.py::.*\[1\.15\.5-: 60
  tests/cache/test_compiler.py::.*\[2\.8\.4-: 60
  tests/cache/test_compiler.py::.*\[8\.7\.0-True: 60
  tests/eras/test_builds.py::.*\[1\.15\.5-: 45
  tests/eras/test_builds.py::.*\[2\.2\.3-: 60
  tests/eras/test_builds.py::.*\[2\.8\.4-: 50
  tests/eras/test_builds.py::.*\[2\.20\.0-: 55
  tests/eras/test_builds.py::.*\[2\.21\.0-: 65
  tests/eras/test_installed_cuda.py::.*\[1\.13\.2: 45
  tests/eras/test_installed_cuda.py::.*\[2\.8\.4: 50
  tests/eras/test_installed_cuda.py::.*\[2\.15\.1: 55
  tests/generator/test_rule_files.py::test_each_public_file.*\[7\.7\.1: 45
  tests/generator/test_rule_files.py::test_each_public_file.*\[8\.7\.0: 45
