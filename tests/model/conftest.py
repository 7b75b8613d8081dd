import pytest

from tests.model import protos
from tflibs.model import read_model
from tflibs.oplist import Catalog
from tflibs.support.errors import InputError


@pytest.fixture(scope="session")
def catalog():
    return Catalog(
        "2.14.1",
        {
            "Const": {"attrs": {"dtype": None}},
            "CudnnRNN": {"attrs": {"T": None}, "refused": "it has no CPU kernel"},
            "MatMul": {"attrs": {"T": None}},
            "Shape": {"attrs": {"T": None, "out_type": "int32"}},
            "StatefulPartitionedCall": {"attrs": {"Tin": None, "Tout": None}},
            "Parse": {"attrs": {"sparse_types": "", "dense_types": "float int64"}},
        },
    )


@pytest.fixture(params=["binary", "text"])
def encode(request):
    if request.param == "binary":
        return protos.binary
    return lambda message: protos.text(message).encode()


@pytest.fixture
def write(tmp_path):
    def write(data, name="model.pb"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    return write


@pytest.fixture
def read(encode, write, catalog):
    """Reads a message as a model; a test that uses this runs once for each form."""
    return lambda message: read_model(write(encode(message)), catalog)


@pytest.fixture
def refusal(catalog):
    """The message with which a path is refused, which must be one printable line."""

    def refusal(path):
        with pytest.raises(InputError) as caught:
            read_model(path, catalog)
        assert str(caught.value).isprintable()
        return str(caught.value)

    return refusal
