from tflibs.oplist import merge

FLOAT, INT32 = frozenset({"float"}), frozenset({"int32"})


def test_types_are_united():
    merged = merge({"Add": {"T": FLOAT}}, {"Add": {"T": INT32}, "Relu": {"T": FLOAT}})
    assert merged == {"Add": {"T": FLOAT | INT32}, "Relu": {"T": FLOAT}}


def test_an_attribute_left_out_stays_left_out_in_any_order():
    typed, bare = {"Add": {"T": FLOAT}}, {"Add": {}}
    assert merge(typed, bare, typed) == merge(bare, typed) == bare


def test_an_empty_list_is_not_any_type():
    assert merge({"Call": {"Tin": frozenset()}}, {"Call": {"Tin": FLOAT}}) == {
        "Call": {"Tin": FLOAT}
    }


def test_the_arguments_are_left_alone():
    first = {"Add": {"T": FLOAT}}
    merge(first)["Add"].clear()
    merge(first, {"Add": {"T": INT32}})
    assert first == {"Add": {"T": FLOAT}}
