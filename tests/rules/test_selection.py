"""Which files a list of ops compiles, with the shipped maps."""

import random

import pytest
from starlark_go import EvalError

from tests.lean_rules import cheapest_line, data, selected, units
from tflibs.oplist import format_op_list, load_catalog, parse_op_list

KERNELS = "core/kernels/"


def buildable_ops():
    return sorted(op for op, entry in data("OPS").items() if "refused" not in entry)


def test_a_kernel_registered_in_a_header_is_found():
    assert KERNELS + "matmul_op_real.cc" in selected(["MatMul T=float"])


def test_only_the_files_of_the_wanted_types_are_compiled():
    for wanted, other in [("float", "double"), ("double", "half")]:
        files = selected([f"Conv2D T={wanted}", f"DepthwiseConv2dNative T={wanted}"])
        assert KERNELS + f"conv_ops_{wanted}.cc" in files
        assert KERNELS + f"conv_ops_{other}.cc" not in files


def test_a_bare_op_has_every_type():
    files = selected(["MatMul"])
    assert KERNELS + "matmul_op_complex.cc" in files
    assert not any("#undef TF_CALL" in preamble for preamble in files.values())
    assert "#undef TF_CALL_double" in selected(["MatMul T=float"])[KERNELS + "matmul_op_real.cc"]


def test_another_op_leaves_the_other_files_as_they_are():
    before, after = selected(["MatMul T=float"]), selected(["MatMul T=float", "Relu T=int32"])
    assert after.keys() - before.keys() >= {KERNELS + "relu_op.cc"}
    changed = {path for path in before if before[path] != after[path]}
    assert all(path.startswith("core/ops/") for path in changed)


def test_small_files_share_a_unit_that_registers_the_ops_of_each():
    found = units(["AddV2 T=float", "Tanh T=float", "MatMul T=float"])
    assert {KERNELS + "cwise_op_add_1.cc", KERNELS + "cwise_op_tanh.cc"} <= set(
        found["element_wise_0"]["paths"]
    )
    assert all(op in found["element_wise_0"]["preamble"] for op in ('"AddV2"', '"Tanh"'))
    assert [name for name, unit in found.items() if unit["cold"]] == ["definitions_0"]


def test_every_chosen_file_is_in_one_unit():
    for seed in range(10):
        lines = map(cheapest_line, random.Random(seed).sample(buildable_ops(), 40))
        paths = [path for unit in units(lines).values() for path in unit["paths"]]
        assert len(paths) == len(set(paths)) > 40


def test_a_file_that_gets_its_templates_needs_no_file_for_each_rank():
    files = selected(["StridedSlice T=float Index=int32"])
    assert [path for path in files if "strided_slice" in path] == [KERNELS + "strided_slice_op.cc"]
    assert "strided_slice_op_impl.h" in files[KERNELS + "strided_slice_op.cc"]
    assert KERNELS + "strided_slice_op_inst_3.cc" in selected([], portable=True)


def test_portable_has_every_portable_file_and_takes_further_ops():
    portable = {path for path, entry in data("FILES").items() if entry.get("portable")}
    assert len(portable) > 500
    assert portable <= selected([], portable=True).keys()
    assert KERNELS + "cwise_op_acos.cc" not in selected([], portable=True)
    assert KERNELS + "cwise_op_acos.cc" in selected(["Acos T=float"], portable=True)


def test_lines_for_one_op_add_up():
    assert selected(["Relu T=float", "Relu T=half"]) == selected(["Relu T=half|float"])
    assert selected(["Relu T=float", "Relu"]) == selected(["Relu"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("MatMull", "has no op"),
        ("", "has no op"),
        ('MatMul T=float"},{', "no type attribute of MatMul"),
        ("MatMul X=float", "no type attribute of MatMul"),
        ("CudnnRNN", "cannot have the op CudnnRNN"),
    ],
)
def test_a_bad_line_names_its_cause(line, message):
    with pytest.raises(EvalError, match=message):
        selected([line])


def test_any_op_gets_its_definition_a_kernel_and_all_that_they_need():
    ops, files = data("OPS"), data("FILES")
    catalog = load_catalog("2.14.1")
    for op in random.Random(1).sample(buildable_ops(), 150):
        needs = parse_op_list(cheapest_line(op), "sample")
        catalog.require(needs, "sample")
        chosen = selected(format_op_list(needs))
        assert f'"{op}"' in chosen[ops[op]["definition"]]
        assert any(f'"{op}"' in chosen.get(path, "") for path in ops[op]["kernels"]), op
        for path in chosen:
            always = {other for other, only in files[path].get("needs", {}).items() if not only}
            spared = data("TEMPLATES").get(path, ["none"])[0]
            assert all(other.startswith(spared) for other in always - chosen.keys()), (op, path)


def test_the_maps_name_only_files_that_they_list():
    files = data("FILES")
    for op in buildable_ops():
        entry = data("OPS")[op]
        assert {entry["definition"], *entry["kernels"]} <= files.keys(), op
    assert {path for paths in data("COMPANIONS").values() for path in paths} <= files.keys()
    assert not files.keys() & {path for unit in data("RUNTIME") for path in unit}
