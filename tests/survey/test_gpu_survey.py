"""The steps of the GPU's survey, on modules that are written out here."""

import itertools
import random

from maintain.survey.gpu.ir import Module, read_module
from maintain.survey.gpu.links import Compiled, Linker
from maintain.survey.gpu.table import file_table, op_table
from maintain.survey.gpu.words import words_of

OPTIONAL = frozenset(["double", "half"])
IR = """
@k1 = internal constant %"struct.tflibs::Surveyed" { ptr @make, [400 x i8] c"Relu T=110...." }
@k2 = internal constant %"struct.tflibs::Surveyed" zeroinitializer
@table = linkonce_odr constant [1 x ptr] [ptr @compute]
@_ZN10tensorflow4nameE = external global ptr
define linkonce_odr ptr @make() {
  ret ptr @table
}
define linkonce_odr void @compute() {
  call void @_ZN10tensorflow1aEv(ptr @_ZN10tensorflow4nameE)
  call void @compute()
  call void @memcpy()
}
define weak_odr void @instance() {
  call void @_ZN10tensorflow1bEv()
}
declare void @_ZN10tensorflow1aEv()
"""


def functor(name, code):
    """tensorflow::NAME<TYPE>::run(), where a type's code is f for float and d for double."""
    return f"_ZN10tensorflow{len(name)}{name}I{code}E3runEv"


def file_with(kernels=(), instantiated=(), calls=()):
    definitions = {name: frozenset(calls) for name in instantiated}
    found = {(op, (("T", frozenset([t])),)): frozenset(used) for op, t, *used in kernels}
    module = Module(definitions, frozenset(instantiated), found)
    return Compiled(module, module)


def test_a_kernels_calls_are_followed_through_its_own_file():
    module = read_module(IR)
    key = ("Relu", (("T", frozenset(["float", "double"])),))
    assert module.kernels == {key: {"_ZN10tensorflow1aEv", "_ZN10tensorflow4nameE"}}
    assert module.definitions == {"instance": {"_ZN10tensorflow1bEv"}}
    assert module.instantiated == {"instance"}


def test_words_come_from_the_name_and_not_from_the_parameters():
    arguments = "Eigen::GpuDevice, std::complex<double>, (Op)1, unsigned long"
    name = f"void tensorflow::functor::Pad<{arguments}>::operator()(float)"
    assert words_of(name) == {"Pad", "complex128", "Op", "uint64"}


def test_types_share_a_row_and_a_missing_library_is_named():
    files = {
        "relu.cc": file_with(
            [
                ("Relu", "float", functor("Relu", "f")),
                ("Relu", "double", functor("Relu", "d")),
                ("Lu", "float", functor("Lu", "f")),
            ]
        ),
        "relu.cu.cc": file_with(
            instantiated=[functor(n, c) for n in ("Relu", "Elu") for c in "fd"]
        ),
        "lu.cc": file_with(instantiated=[functor("Lu", "f")], calls=["cusolverDnSgetrf"]),
    }
    linker = Linker(files, frozenset(), OPTIONAL)
    assert op_table(linker, files, []) == {
        "Relu": {"kernels": [["relu.cc", {"T": "double float"}, {"relu.cu.cc": "=T Relu"}]]},
        "Lu": {"left_out": [[{"T": "float"}, "needs cuSOLVER"]]},
    }
    assert file_table(linker, ["relu.cu.cc"], ()) == {
        "relu.cu.cc": {"words": "Elu Relu double float"}
    }


def test_rows_hold_exactly_the_combinations_that_kernels_have():
    types = ["float", "half", "int32"]
    for seed in range(30):
        wanted = set(random.Random(seed).sample([*itertools.product(types, repeat=3)], 12))
        kernels = {
            (
                "Op",
                tuple((attr, frozenset([t])) for attr, t in zip("ABC", each, strict=True)),
            ): frozenset()
            for each in wanted
        }
        module = Module({}, frozenset(), kernels)
        files = {"op.cc": Compiled(module, module)}
        rows = op_table(Linker(files, (), OPTIONAL), files, [])["Op"]["kernels"]
        held = [
            c for _, row, _ in rows for c in itertools.product(*(row[a].split() for a in "ABC"))
        ]
        assert sorted(held) == sorted(wanted)
