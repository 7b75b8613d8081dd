"""TensorFlow's data types, and the C++ that leaves some of them out of a file."""

# In the order of the enum tensorflow::DataType, from 1.
TYPES = [
    "float",
    "double",
    "int32",
    "uint8",
    "int16",
    "int8",
    "string",
    "complex64",
    "int64",
    "bool",
    "qint8",
    "quint8",
    "qint32",
    "bfloat16",
    "qint16",
    "quint16",
    "uint16",
    "complex128",
    "half",
    "resource",
    "variant",
    "uint32",
    "uint64",
    "float8_e5m2",
    "float8_e4m3fn",
]

# Never left out. Kernels use them internally, and most models use no other, so they share objects.
BASE_TYPES = ["float", "int32", "int64", "bool", "string", "resource", "variant"]

def type_set(types):
    """A `tflibs::TypeSet` expression."""
    return "Types({%s})" % ", ".join(["tensorflow::DT_" + name.upper() for name in types])

def keep_only(types):
    """Lines that make TensorFlow's for-each-type macros skip every other type."""
    return [
        line % name
        for name in TYPES
        if name not in types
        for line in ["#undef TF_CALL_%s", "#define TF_CALL_%s(m)"]
    ]
