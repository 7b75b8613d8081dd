"""The parts of TensorFlow 2.14.1's API that a lean build has only on request."""

def _in(folder, names, ending = ".cc"):
    return ["%s/%s%s" % (folder, name, ending) for name in names.split(" ")]

_EAGER = "core/common_runtime/eager"

# For each: its compiles, the headers that users include, and the symbols that it adds to the C API.
APIS = {
    "eager": {
        "exports": ["TFE_*"],
        "headers": ["c/eager/c_api.h"],
        "units": [
            _in("c/eager", "abstract_tensor_handle c_api c_api_debug immediate_execution_tensor_handle") +
            _in(_EAGER, "attr_builder context custom_device custom_device_op_handler eager_op_rewrite_registry small_constants_optimizer summary_optimizer"),
            _in(_EAGER, "core eager_executor eager_operation execute execute_node kernel_and_device placement_utils tensor_handle tensor_handle_data"),
        ],
    },
    "graph": {
        "exports": [],
        "headers": ["cc/client/client_session.h", "cc/ops/const_op.h"] + _in("cc/framework", "ops scope", ".h"),
        "units": [["cc/client/client_session.cc", "cc/ops/const_op.cc"] + _in("cc/framework", "ops scope")],
    },
}

# The program that writes a class for each registered op.
CC_OP_GENERATOR = _in("cc/framework", "cc_op_gen cc_op_gen_main cc_op_gen_util") + ["core/framework/op_gen_lib.cc", "core/util/proto/proto_utils.cc"]

# The headers among which upstream shares those classes out. Here each has them all.
CC_OP_HEADERS = _in(
    "cc/ops",
    "array_ops audio_ops candidate_sampling_ops control_flow_ops data_flow_ops functional_ops image_ops io_ops " +
    "linalg_ops list_ops logging_ops lookup_ops manip_ops math_ops nn_ops no_op parsing_ops random_ops " +
    "resource_variable_ops sparse_ops state_ops string_ops training_ops user_ops",
    ".h",
)
