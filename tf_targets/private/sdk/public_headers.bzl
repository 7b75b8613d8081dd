"""The headers that an SDK starts from. Those that a release or an origin lacks are passed over."""

# Users include what is below these by its usual name. Any other header is copied only if one of
# these includes it, and goes below tflibs/bundled/.
PUBLIC_FOLDERS = [
    "Eigen/",
    "absl/",
    "google/protobuf/",
    "ml_dtypes/",
    "re2/",
    "tensorflow/",
    "tflibs/",
    "third_party/eigen3/",
    "third_party/gpus/",
    "tsl/",
    "unsupported/Eigen/",
    "xla/",
]

def _below(folder, names):
    return ["tensorflow/%s/%s.h" % (folder, name) for name in names.split(" ")]

# The C API. These and all that they reach get no check of the C++ flags.
C_HEADERS = (
    _below("c", "c_api c_api_experimental env kernels logging ops") +
    _below("c", "tf_attrtype tf_buffer tf_datatype tf_shape tf_status tf_tensor tf_tstring") +
    _below("c/eager", "c_api c_api_experimental dlpack") +
    _below("c/experimental/stream_executor", "stream_executor") +
    ["tflibs/model.h", "tflibs/model.hpp"]
)

CC_HEADERS = (
    # Loading and running a model.
    _below("cc/saved_model", "constants loader reader signature_constants tag_constants") +
    _below("core/public", "release_version session session_options version") +
    _below("core/common_runtime", "device device_mgr") +
    _below("core/example", "example.pb feature_util") +
    _below("core/framework", "graph.pb tensor tensor_shape tensor_util types") +
    _below("core/protobuf", "config.pb meta_graph.pb saved_model.pb") +
    # Building a graph.
    _below("cc/client", "client_session") +
    _below("cc/framework", "gradients ops scope") +
    _below("cc/ops", "const_op standard_ops") +
    _below("core/framework", "node_def_builder") +
    _below("core/graph", "default_device graph graph_def_builder node_builder") +
    # Writing an op.
    _below("core/framework", "common_shape_fns op op_kernel register_types resource_mgr shape_inference") +
    _below("core/util", "work_sharder") +
    # What TensorFlow's own examples use beside those.
    _below("core/lib/core", "errors status stringpiece threadpool") +
    _below("core/lib/io", "path") +
    _below("core/lib/strings", "str_util strcat stringprintf") +
    _below("core/platform", "env errors init_main logging path status statusor threadpool threadpool_options types") +
    _below("core/util", "command_line_flags")
)
