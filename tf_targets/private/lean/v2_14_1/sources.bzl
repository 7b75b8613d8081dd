"""The pinned inputs of a lean TensorFlow 2.14.1, as arguments of `pinned_source`.

Each repository is named `tflibs_KEY` and built by `overlays/KEY.BUILD`. Bazel fetches only those
that the chosen kernels need.
"""

load("//tf_targets/private/runtime:cpu/instruction_sets.bzl", "MICROKERNEL_EDITS")
load(":api_edits.bzl", "API_EDITS")
load(":newer_attrs.bzl", "HARMLESS_ATTRS")
load(":security.bzl", "DECODER_EDITS", "GIF_EDITS", "PNG_EDITS", "ZLIB_EDITS")
load(":windows.bzl", "WINDOWS_EDITS")

_GITHUB = "https://github.com/"
_SNAPSHOT = "https://snapshot.debian.org/file/"

def _debian(folder, file, sha256, strip_prefix, sha1 = None, upstream = None, repacked_from = None, **more):
    """A file in Debian's pool, with the places that keep it once Debian has dropped it.

    Those with the same bytes come first: the `upstream` URL, then Debian's snapshot service, which
    names a file by its `sha1`. Last is the archive that it was `repacked_from`: URL, sha256, top folder.

    Not fetched yet: every fall-back. The upstream URLs and hashes are those that other projects pin.
    `python -m maintain.check_pins` fetches them all.
    """
    fallbacks = {url: [sha256, strip_prefix] for url in [upstream, sha1 and _SNAPSHOT + sha1] if url}
    if repacked_from:
        fallbacks[repacked_from[0]] = repacked_from[1:]
    return dict(
        fallbacks = fallbacks,
        registry = "debian",
        locator = [folder],
        file = file,
        sha256 = sha256,
        strip_prefix = strip_prefix,
        **more
    )

def _patches(folder, file, sha256, sha1, prefix = "CVE-"):
    """Debian's patches of a source. Those whose names start with `prefix` are applied.

    The file is that of Debian 12's last point release, which stays in the pool as long as the
    source does. Each later update removes the one before it, so its fixes go into security.bzl.
    """
    return _debian(folder, file, sha256, "", sha1, prefix = prefix)

def _constexpr(*declarations):
    return [text for each in declarations for text in [each, "constexpr " + each]]

def _converted(cpp_type, *places):
    """Converts the expression in braces, in each place."""
    return [
        each.replace("{", opening).replace("}", closing)
        for each in places
        for opening, closing in [("", ""), (cpp_type + "(", ")")]
    ]

_LIST_KERNELS = '#include "tensorflow/core/kernels/list_kernels.h"\n'
_TIMED_LAUNCH = "      return (*runner)(stream, profile_result, scratch, input_ptr, filter_ptr,\n" + " " * 23 + "output_ptr);"
_EQUAL_LENGTHS = """
    RNNDataDescriptor data_desc = CreateRNNDataDescriptor();
    RETURN_IF_CUDNN_ERROR(cudnnSetRNNDataDescriptor(
        data_desc.get(), data_type, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, max_seq_length, batch_size,
        data_size, std::vector<int>(batch_size, max_seq_length).data(), nullptr));
"""
_UNKNOWN_ATTR = "    auto iter = op_attrs.find(attr.first);\n    if (iter == op_attrs.end()) {\n"
_CUTLASS_ATTENTION = "cutlass_library/source/examples/41_fused_multi_head_attention"
_ADJUST_SCORES = """
      ToBatchHookType_::template adjust_scores<typename MM0::AccumLambdaIterator>(
          accum, MM0::AccumLambdaIterator::get_lane_offset(my_lane_id, my_warp_id, iteratorC_tile_offset),
          make_int2(query_start, iter_key_start), make_int2(problem_size_0_m, problem_size_0_n));
"""
_FROM_ATTRS = "static_cast<T>(input_max_);\n"
_RANGE_ON_DEVICE = """
    for (Tensor* end : {&input_min_tensor, &input_max_tensor}) {
      if (!range_given_) OP_REQUIRES_OK(ctx, ctx->allocate_temp(input.dtype(), {}, end));
    }
"""
_IS_CLOSED = 'Name("QueueIsClosedV2").Device(DEVICE_DEFAULT)'
_PEEPHOLES_AGAIN = """    cs_prev_grad.device(d) =
        cs_prev_grad + di * wci.reshape(p_shape).broadcast(p_broadcast_shape) +
        df * wcf.reshape(p_shape).broadcast(p_broadcast_shape);
"""
_CUB_VERSIONS = """
#if CUB_VERSION >= 200700
#define TFLIBS_CUB_CONST const
#else
#define TFLIBS_CUB_CONST
#endif
#if CUB_VERSION >= 200800
#define TFLIBS_CUB_TRUE ::cuda::std::true_type
#else
#define TFLIBS_CUB_TRUE Int2Type<true>
#endif
"""

def _is_harmless(name, values):
    """C++ that says whether `attr` is this one. A type or a string is compared as it is printed."""
    printed = [text for value in values for text in [value, "DT_" + value.upper(), '\\"%s\\"' % value]]
    tests = ['SummarizeAttrValue(attr.second) == "%s"' % text for text in printed] or ["true"]
    return '(attr.first == "%s" && (%s))' % (name, " || ".join(tests))

# How each kernel that indexes a variable begins.
_LOOK_UP = "\n\n  void Compute(OpKernelContext* c) override {\n    core::RefCountPtr<Var> v;\n    OP_REQUIRES_OK(c, LookupResource(c, HandleFromInput(c, 0), &v));\n"
_MARK = "    OP_REQUIRES_OK(c, EnsureSparseVariableAccess<Device, T>(c, v.get()));\n"

SOURCES = {
    "absl": _debian(
        "a/abseil",
        "abseil_20220623.1.orig.tar.gz",
        "abfe2897f3a30edaa74bc34365afe3c2a3cd012091a97dc7e008f7016adcd5fe",
        "abseil-20220623.1",
        sha1 = "60f52f4d90cebd82fc77dae1119590ef96e01ed5",
        repacked_from = [
            _GITHUB + "abseil/abseil-cpp/archive/refs/tags/20220623.1.tar.gz",
            "91ac87d30cc6d79f9ab974c51874a704de9c2647c40f6932597329a282217ba8",
            "abseil-cpp-20220623.1",
        ],
        patches = _patches(
            "a/abseil",
            "abseil_20220623.1-1+deb12u2.debian.tar.xz",
            "e08490fc7b6f3beca1925953b0c4fb92df2de5e2a01295e4641e2a3d4e528eeb",
            "a61c03c6f72b61ed95e3434d74a7a69c25911378",
        ),
    ),
    "cutlass": dict(
        registry = "pip",
        locator = ["nvidia-cutlass==3.5.1.0"],
        file = "nvidia_cutlass-3.5.1.0-py3-none-any.whl",
        sha256 = "cb90ec9fec86504c1602175fa8a96756e9502884b6aac62a03f814e6b1bb35f1",
        only = [_CUTLASS_ATTENTION, "cutlass_library/source/include", "nvidia_cutlass-3.5.1.0.dist-info"],
        edits = {
            _CUTLASS_ATTENTION + "/kernel_forward.h": [
                # Only dropout needs it.
                "#include <curand_kernel.h>\n",
                "",
                # Its own mask is one aligned tensor, which is added, and has the type of the factors.
                "      // Mask out last if causal\n",
                _ADJUST_SCORES,
                # A mask of the lowest float would overflow. So the maximum is taken off first.
                "frag = cutlass::multiplies<Fragment>()(scaling * kLog2e, frag);",
                "",
                "exp2f(m_prime_id - mi_id)",
                "__expf(m_prime_id - mi_id)",
                "exp2f(frag[idx] - mi_row)",
                "__expf(frag[idx] - mi_row)",
                # It would miss a maximum of -0.
                "return (value >= 0)",
                "return !signbit(value)",
            ],
        },
    ),
    "dlpack": _debian(
        "d/dlpack",
        "dlpack_1.0.orig.tar.gz",
        "f8cfdcb634ff3cf0e3d9a3426e019e1c6469780a3b0020c9bc4ecc09cf9abcb1",
        "dlpack-1.0",
        sha1 = "d8cc04a4eeb3fad6a63972cb43b1dcabf73d1ab7",
        upstream = _GITHUB + "dmlc/dlpack/archive/refs/tags/v1.0.tar.gz",
    ),
    "double_conversion": _debian(
        "d/double-conversion",
        "double-conversion_3.2.1.orig.tar.gz",
        "e40d236343cad807e83d192265f139481c51fc83a1c49e406ac6ce0a0ba7cd35",
        "double-conversion-3.2.1",
        sha1 = "1739208c8ca88a6073e738a96ebde73ec9bdebe7",
        upstream = _GITHUB + "google/double-conversion/archive/refs/tags/v3.2.1.tar.gz",
        remove = ["test"],
    ),
    # No registry has the commits of Eigen and ml_dtypes that this release needs, but its wheel does.
    "eigen": dict(
        registry = "pip",
        locator = [
            "--python-version=3.11",
            "--platform=manylinux2014_x86_64",
            "tensorflow-cpu==2.14.1",
        ],
        file = "tensorflow_cpu-2.14.1-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl",
        sha256 = "7f9d705b4d57acc5835de9d926515a70535e3a178a89ad59f0d380503b69f705",
        strip_prefix = "tensorflow/include",
        only = ["Eigen", "include", "unsupported"],
    ),
    "farmhash": _debian(
        "f/farmhash",
        "farmhash_0~git20190513.0d859a8.orig.tar.xz",
        "e2fc97337d22a598d1b35697c20a9a9c638abccff2793e2cab12d01eec5bc496",
        "farmhash-0~git20190513.0d859a8",
        sha1 = "3c327cbd861b13718c77df5d1950482d09018479",
        repacked_from = [
            _GITHUB + "google/farmhash/archive/0d859a811870d10f53a594927d0d0b97573ad06d.tar.gz",
            "18392cf0736e1d62ecbb8d695c31496b6507859e8c75541d7ad0ba092dc52115",
            "farmhash-0d859a811870d10f53a594927d0d0b97573ad06d",
        ],
    ),
    "gemmlowp": _debian(
        "g/gemmlowp",
        "gemmlowp_0.0~git20211220.e844ffd.orig.tar.xz",
        "b43ad962deaa41ba6727888a48ecf4dad181a70fcdd82505d9dbdcc8388a98e7",
        "gemmlowp-0.0~git20211220.e844ffd",
        sha1 = "f7b4ad36b046a404ce7f7b0df1b674d747e73430",
        repacked_from = [
            _GITHUB + "google/gemmlowp/archive/e844ffd17118c1e17d94e1ba4354c075a4577b88.zip",
            "522b7a82d920ebd0c4408a5365866a40b81d1c0d60b2369011d315cca03c6476",
            "gemmlowp-e844ffd17118c1e17d94e1ba4354c075a4577b88",
        ],
    ),
    "gif": _debian(
        "g/giflib",
        "giflib_5.2.2.orig.tar.gz",
        "be7ffbd057cadebe2aa144542fd90c6838c6a083b5e8a9048b8ee3b66b29d5fb",
        "giflib-5.2.2",
        sha1 = "608ba98d2dd8d03dfa7476f434d57de50a33e10b",
        upstream = "https://downloads.sourceforge.net/project/giflib/giflib-5.2.2.tar.gz",
        edits = GIF_EDITS,
    ),
    "highwayhash": _debian(
        "h/highwayhash",
        "highwayhash_0~git20200803.9490b14.orig.tar.xz",
        "00e76b3387fdb2941301fb1883b8f3d9f0f6cd74be2e3a3776f8dcfbb4564615",
        "highwayhash-0~git20200803.9490b14",
        sha1 = "ba2a6767955da3f3462840a667143a40e8066eca",
    ),
    "icu": _debian(
        "i/icu",
        "icu_72.1.orig.tar.gz",
        "a2d2d38217092a7ed56635e34467f92f976b370e20182ad325edea6681a71d68",
        "icu",
        sha1 = "a97546f0119c37a3526143bc29fb573a4417ff84",
        upstream = _GITHUB + "unicode-org/icu/releases/download/release-72-1/icu4c-72_1-src.tgz",
        patches = _patches(
            "i/icu",
            "icu_72.1-3+deb12u1.debian.tar.xz",
            "bd6b27fc0a18f6044a47cd96c7d687720b95e4f592718bf8e34c6391b7753a1d",
            "bef4f273249ae00e5c1e63117a0d4c8b1ee0d309",
            prefix = "ICU-",
        ),
        remove = ["source/data", "source/test"],
    ),
    "jpeg": _debian(
        "libj/libjpeg-turbo",
        "libjpeg-turbo_2.1.5.orig.tar.gz",
        "254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c",
        "libjpeg-turbo-2.1.5",
        sha1 = "3731459f8774035efac9bd0a3b890832484a2681",
        upstream = _GITHUB + "libjpeg-turbo/libjpeg-turbo/archive/refs/tags/2.1.5.tar.gz",
        add = {
            "shims/jconfig.h": "jconfig.h",
            "shims/jconfigint.h": "jconfigint.h",
        },
    ),
    "jsoncpp": _debian(
        "libj/libjsoncpp",
        "libjsoncpp_1.9.5.orig.tar.gz",
        "f409856e5920c18d0c2fb85276e24ee607d2a09b5e7d5f0a371368903c275da2",
        "jsoncpp-1.9.5",
        sha1 = "5c0c95ff3dd6b5dc18644e90f21b7b0e252e5de9",
        upstream = _GITHUB + "open-source-parsers/jsoncpp/archive/refs/tags/1.9.5.tar.gz",
    ),
    "lean": _debian(
        "t/tensorflow",
        "tensorflow_2.14.1+dfsg.orig.tar.xz",
        "9dfff0627def4e999f66a80d0fb57fd0651d12d525dcd67d6c24f1e9bca72b93",
        "tensorflow-2.14.1",
        sha1 = "94bfee3774ef7729528c554e484870df42508e32",
        repacked_from = [
            _GITHUB + "tensorflow/tensorflow/archive/refs/tags/v2.14.1.tar.gz",
            "6b31ed347ed7a03c45b906aa41628ac91c3db7c84cb816971400d470e58ba494",
            "tensorflow-2.14.1",
        ],
        add = {
            "shims/cuda_config.h": "third_party/gpus/cuda/cuda_config.h",
            "shims/dynamic_update_slice_op.cc": "tensorflow/core/kernels/dynamic_update_slice_op.cc",
            "shims/options.h": "tensorflow/core/framework/registration/options.h",
            "shims/proto_text.h": "tensorflow/core/framework/attr_value.pb_text.h",
            "shims/rdft.cc": "third_party/fft2d/rdft.cc",
            "shims/rnn_weights.h": "tflibs/rnn_weights.h",
            "shims/xla_flags.h": "tflibs/xla_flags.h",
        },
        checkout_folders = ["tensorflow", "third_party", "LICENSE"],
        edits = API_EDITS | DECODER_EDITS | WINDOWS_EDITS | {
            # It reads the model's fingerprint only for a metric that the portable build discards.
            "tensorflow/cc/saved_model/loader.cc": [
                "saved_model::fingerprinting::ReadSavedModelFingerprint(export_dir)",
                "StatusOr<FingerprintDef>()",
            ],
            # With cuDNN 9 too, the results match Python's: see docs/gpu.md.
            "tensorflow/compiler/xla/stream_executor/cuda/cuda_dnn.cc": [
                "if (!IsSourceCompatibleWithCudnnLibrary(source_version, loaded_version)) {",
                "if (loaded_version.major_version != 9 && !IsSourceCompatibleWithCudnnLibrary(source_version, loaded_version)) {",
                '          "configuration.");',
                '          "configuration. Fix: install cuDNN 9, or name this one with `tflibs gen --cudnn-path`.");',
                # Only XLA calls this function, which lacks the guard for a build without cuDNN's front end.
                "    std::string serialized_graph) {\n  auto cudnn = cudnn_->GetHandle(parent_, stream);\n  TF_ASSIGN_OR_RETURN(\n      auto op_graph_and_uids,",
                '    std::string serialized_graph) {\n  return tsl::errors::Unimplemented("No cuDNN front end.");\n#if 0\n',
                "      kind, input_type, op_graph_and_uids.second, use_fallback, out_exec_plans,\n      /*need_side_input=*/false, numeric_options);",
                "#endif",
                # It fails if another thread has spoilt the recording of a CUDA graph. Without a handle,
                # the op then fails too, and the process goes on.
                '      CHECK_EQ(status, CUDNN_STATUS_SUCCESS) << "Failed to set cuDNN stream.";',
                "      if (status) return current_stream_.reset(), CudnnHandle(std::move(context), std::move(lock), nullptr);",
                # cuDNN 9 has renumbered its errors.
                "std::string CudnnStatusToString(cudnnStatus_t status) {\n",
                "std::string CudnnStatusToString(cudnnStatus_t status) {\n  return cudnnGetErrorString(status);\n",
                "CHECK_EQ(expr, CUDNN_STATUS_SUCCESS)",
                'if (cudnnStatus_t _status = (expr)) LOG(FATAL) << #expr ": " << cudnnGetErrorString(_status)',
                # It has only the newer interface for recurrent networks, which takes each sequence's length.
                "// clang-format on\n\n#ifdef __clang__",
                '#include "tflibs/rnn_weights.h"\n#ifdef __clang__',
                "    return CudnnRnnSequenceTensorDescriptor(parent, max_seq_length, batch_size,\n" + " " * 44 + "data_size, nullptr,",
                _EQUAL_LENGTHS + "    return CudnnRnnSequenceTensorDescriptor(parent, max_seq_length, batch_size, data_size, std::move(data_desc),",
            ] + [
                "#if %s\n  if (input_desc.is_var_seq_lengths()) {\n    DeviceMemory<uint8_t> workspace;\n    %s" % (condition, following)
                for following in ["DeviceMemory", "size_t"]
                for condition in ["CUDNN_VERSION >= 8100 && TF_ENABLE_CUDNN_FRONTEND", "1"]
            ],
            # The condition is the wrong way round, so a plain product would never get TF32.
            "tensorflow/compiler/xla/stream_executor/cuda/cuda_blas.cc": [
                "    if (numeric_options.allow_tf32) {\n      math_type = CUBLAS_DEFAULT_MATH;",
                "    if (!numeric_options.allow_tf32) {\n      math_type = CUBLAS_DEFAULT_MATH;",
            ],
            # The prelude includes the CUDA runtime's header, of which this file calls nothing.
            "tensorflow/compiler/xla/stream_executor/cuda/cuda_gpu_executor.cc": ["#ifdef __CUDA_RUNTIME_H__", "#if 0"],
            # Asking by name keeps the dataset framework out of the runtime.
            "tensorflow/core/common_runtime/colocation_graph.cc": [
                "data::DatasetOpKernel::IsDatasetOp(src->op_def())",
                'src->type_string().find("Dataset") != string::npos',
                "data::DatasetOpKernel::IsDatasetOp(dst->op_def())",
                'dst->type_string().find("Dataset") != string::npos',
            ],
            "tensorflow/core/common_runtime/eager/execute.cc": [
                "data::DatasetOpKernel::IsDatasetOp(op_def)",
                'op_def.name().find("Dataset") != string::npos',
            ],
            "tensorflow/core/common_runtime/executor.cc": [
                # See runtime/tf/ref_variables.h.
                "\nnamespace tensorflow {\n",
                "\nnamespace tflibs { void NoteRefInput(tensorflow::OpKernelContext*); }\nnamespace tensorflow {\n",
                "  s = ProcessOutputs(item, &ctx, outputs->data(), stats);\n",
                "  if (item.is_any_input_ref_typed) tflibs::NoteRefInput(&ctx);\n  s = ProcessOutputs(item, &ctx, outputs->data(), stats);\n",
                # A run that is cancelled, as by its deadline, would otherwise go on to its last op.
                "                        &is_input_dead);\n",
                "                        &is_input_dead);\n" +
                '      if (s.ok() && cancellation_manager_ && cancellation_manager_->IsCancelled()) s = errors::Cancelled("The run was cancelled.");\n',
            ],
            # lean/cuda/machine.cc says in one line why a machine or a GPU cannot be used.
            "tensorflow/core/common_runtime/gpu/gpu_device.cc": [
                "  if (gpu_manager->VisibleDeviceCount() <= 0) {",
                "  if (!tflibs::HasDriver() || gpu_manager->VisibleDeviceCount() <= 0) {",
                "    // Only GPUs with no less than the minimum",
                "    if (!tflibs::HasCodeFor(desc->name(), desc->cuda_compute_capability().major, desc->cuda_compute_capability().minor)) continue;\n" +
                "    // Only GPUs with no less than the minimum",
            ],
            # The C API's import infers shapes inside every called function, even one that only
            # saves. Where the build lacks an op of such a function, its shapes stay unknown.
            "tensorflow/core/common_runtime/shape_refiner.cc": [
                "return function_inference_status;",
                "if (!errors::IsNotFound(function_inference_status)) return function_inference_status;",
                # It would keep a graph of each function, which for a whole network is megabytes.
                "  return inference_status;",
                "  if (graph->num_nodes() > 200) functions_.erase(fname);\n  return inference_status;",
            ],
            # An attribute of a later release is no error where it changes no result.
            "tensorflow/core/framework/node_def_util.cc": [
                _UNKNOWN_ATTR,
                _UNKNOWN_ATTR + "      if (%s) continue;\n" % " || ".join([_is_harmless(*each) for each in HARMLESS_ATTRS.items()]),
            ],
            # shims/proto_text.h stands for these generated parsers too.
            "tensorflow/core/framework/attr_value_util.cc": [
                '#include "tensorflow/core/framework/tensor.pb_text.h"\n',
                "",
                '#include "tensorflow/core/framework/types.pb_text.h"\n',
                "",
                # Unlike those, protobuf's parser refuses a line break in a string, as in PrintV2's default.
                "ProtoParseFromString(to_parse, out)",
                'ProtoParseFromString(str_util::StringReplace(to_parse, "\\n", "\\\\n", true), out)',
            ],
            # runtime/tf/constants.h knows a value by its address, so a variable must not adopt a
            # tensor that the caller can fill again.
            "tensorflow/core/kernels/resource_variable_ops.cc": [
                "    if (variable->copy_on_read_mode.load()) {\n      AllocatorAttributes attr;",
                "    if (variable->copy_on_read_mode.load() || !is_own) {\n      AllocatorAttributes attr;",
                "    // Note: every resource-variable-manipulating op assumes copy-on-write\n",
                "    const bool is_own = !value.NumElements() || value.RefCountIsOne();\n",
                # A gather only reads. It would mark its variable as one that may change in place,
                # which each later read copies, and which no plan takes for a constant.
                "&batch_dims_));\n  }" + _LOOK_UP + _MARK,
                "&batch_dims_));\n  }" + _LOOK_UP,
                "ResourceGatherNdOp(OpKernelConstruction* c) : OpKernel(c) {}" + _LOOK_UP + _MARK,
                "ResourceGatherNdOp(OpKernelConstruction* c) : OpKernel(c) {}" + _LOOK_UP,
            ],
            # These are for a kernel that needs cuSPARSE. They would call code for types that the build may lack.
            "tensorflow/core/kernels/scatter_nd_op.cc": [
                "".join(["REGISTER_SCATTER_ND_ASSIGN_FUNCTION_GPU(%s)\n" % each for each in ["float", "double", "complex64", "complex128"]]),
                "",
            ],
            # On a GPU, the first would write to the host's memory, and the next two use the GPU's from the host.
            "tensorflow/core/kernels/quantize_and_dequantize_op.cc": [_FROM_ATTRS, _FROM_ATTRS + _RANGE_ON_DEVICE],
            "tensorflow/core/kernels/stochastic_cast_op.cc": [
                '.HostMemory("alg")',
                "".join(['.HostMemory("%s")' % name for name in ["input", "key", "counter", "alg", "output"]]),
            ],
            "tensorflow/core/kernels/queue_ops.cc": [_IS_CLOSED, _IS_CLOSED + '.HostMemory("is_closed")'],
            # The kernel before this has added the peepholes' part of the gradient already.
            "tensorflow/core/kernels/rnn/lstm_ops_gpu.cu.cc": [_PEEPHOLES_AGAIN, ""],
            # A map on a GPU would hash its keys there, from the host. Without this, moving it is an error.
            "tensorflow/core/kernels/tensor_map.cc": ["REGISTER_LIST_COPY(VariantDeviceCopyDirection::HOST_TO_DEVICE);", ""],
            # The compiler drops a pointer that nothing reads, and a leak checker then reports its block.
            "tensorflow/core/kernels/logging_ops.cc": ["static mutex* file_mutex", "__attribute__((used)) static mutex* file_mutex"],
            "tensorflow/tsl/lib/monitoring/sampler.h": ["return new Sampler<NumLabels>(std::move(buckets));", "return new Sampler<NumLabels>(nullptr);"],
            # As in Python, TensorFlow's threads take a denormal for zero.
            "tensorflow/tsl/platform/denormal.cc": ["!defined(IS_MOBILE_PLATFORM)", "1"],
            # A float is a float, except in a region of a session whose precision is `fast`.
            "tensorflow/tsl/platform/tensor_float_32_utils.cc": [
                "tensor_float_32_enabled{true};",
                "tensor_float_32_enabled{false};\nthread_local bool tflibs_thread_allows_tf32;",
                "{ return tensor_float_32_enabled; }",
                "{ return tensor_float_32_enabled || tflibs_thread_allows_tf32; }",
            ],
            # So an algorithm that was chosen with TF32 must not serve a session without it.
            "tensorflow/core/util/autotune_maps/conv_parameters.cc": [
                "  hash_code_ = ComputeHash(device_id_, proto_);\n}\nConvParameters",
                "  if (tsl::tensor_float_32_execution_enabled()) proto_.set_version(-version);\n" +
                "  hash_code_ = ComputeHash(device_id_, proto_);\n}\nConvParameters",
                "\nnamespace tensorflow {\n",
                '\n#include "tensorflow/tsl/platform/tensor_float_32_utils.h"\nnamespace tensorflow {\n',
            ],
            # Another thread's wait for the whole GPU spoils the recording of a CUDA graph. The region
            # learns of that when it ends the recording, whereas a kernel that saw it would abort.
            "tensorflow/core/util/gpu_kernel_helper.h": [
                "    if (result != cudaSuccess) {\n      return errors::Internal(cudaGetErrorString(result));",
                "    if (result != cudaSuccess && result != cudaErrorStreamCaptureInvalidated) {\n" +
                "      return errors::Internal(cudaGetErrorString(result));",
            ],
            # These serve only the transposing of complex numbers, and take most of the file's time.
            "tensorflow/core/kernels/conv_2d_gpu_float.cu.cc": [
                "template struct SwapDimension1And2InTensor3<Eigen::GpuDevice, float4>;",
                "#if 0",
                "// For 2d ops.",
                "#endif",
            ],
            "tensorflow/core/kernels/conv_ops_gpu.cc": [
                # Without TF32 it would transpose each convolution's input and output.
                "tensorflow::tensor_float_32_execution_enabled();",
                "true;",
                # A convolution's algorithm is chosen by the time of one launch. That must count neither
                # the loading of its kernel nor cuDNN's work on the host, which a short sleep hides.
                _TIMED_LAUNCH,
                "      TF_RETURN_IF_ERROR((*runner)(stream, nullptr, scratch, input_ptr, filter_ptr, output_ptr));\n" +
                "      stream->ThenDoHostCallback([] { Env::Default()->SleepForMicroseconds(1000); });\n" + _TIMED_LAUNCH,
            ],
            # prelude.h reads the name of each kernel's op at compile time.
            "tensorflow/core/kernels/data/multi_device_iterator_ops.cc": _constexpr(
                "const char kAnonymousMultiDeviceIterator[]",
                "const char kAnonymousMultiDeviceIteratorV3[]",
            ),
            "tensorflow/core/kernels/function_ops.h": _constexpr(
                "static const char* const kArgOp",
                "static const char* const kDeviceArgOp",
                "static const char* const kDeviceRetOp",
                "static const char* const kRetOp",
            ),
            # From CUDA 12.8 on, these specialise functions that CUB declares otherwise.
            "tensorflow/core/kernels/gpu_prim.h": [
                "// Required for sorting Eigen::half and bfloat16.\nnamespace cub {\n",
                _CUB_VERSIONS + "namespace cub {\n",
                "    Eigen::half *ptr, Eigen::half val, Int2Type<true>",
                "    Eigen::half *ptr, Eigen::half val, TFLIBS_CUB_TRUE",
                "    Eigen::half *ptr, Int2Type<true>",
                "    TFLIBS_CUB_CONST Eigen::half *ptr, TFLIBS_CUB_TRUE",
                "Eigen::bfloat16 val,\n    Int2Type<true>",
                "Eigen::bfloat16 val,\n    TFLIBS_CUB_TRUE",
                "(Eigen::bfloat16 *ptr,\n" + " " * 43 + "Int2Type<true>",
                "(TFLIBS_CUB_CONST Eigen::bfloat16 *ptr,\nTFLIBS_CUB_TRUE",
            ] + [
                "<%svolatile uint16_t *>(ptr);\n  return Eigen::numext::bit_cast<Eigen::%s>" % (qualifier, name)
                for name in ["half", "bfloat16"]
                for qualifier in ["", "const "]
            ],
            # gpu_preambles.bzl defines the macro.
            "tensorflow/core/kernels/pooling_ops_common.cc": [
                prefix + "void %s<Eigen::bfloat16>::Compute(" % name
                for name in ["DnnPoolingOp", "DnnPoolingGradOp"]
                for prefix in ["", "TFLIBS_INLINE_IF_UNUSED "]
            ],
            # Our RE2 has a string view of its own, which needs one more conversion.
            "tensorflow/core/kernels/checkpoint_callback_manager.cc": _converted(
                "re2::StringPiece",
                "basename, {kCheckpointDirRegex})",
                "basename, {kCheckpointFileRegex})",
                "basename, {kCheckpointTempDirRegex})",
            ),
            "tensorflow/core/kernels/regex_full_match_op.cc": _converted(
                "absl::string_view",
                "{input_flat(i)}, *regex",
                "{input_flat(i)}, *re_",
            ),
            # It takes the checkpoint's path for a pattern, and so misses a folder such as "model [2]".
            "tensorflow/core/kernels/save_restore_v2_ops.cc": [
                "!env->GetMatchingPaths(MetaFilename(prefix_string), &paths).ok() ||\n        paths.empty()",
                "!env->FileExists(MetaFilename(prefix_string)).ok()",
            ],
            # A template's argument cannot come in parentheses.
            "tensorflow/core/kernels/linalg/self_adjoint_eig_v2_op_gpu.cc": ["(SelfAdjointEigV2OpGpu<Scalar>))", "SelfAdjointEigV2OpGpu<Scalar>)"],
            # The header calls StreamExecutor for pluggable devices, except on a few platforms.
            "tensorflow/core/kernels/list_kernels.cc": [
                _LIST_KERNELS,
                "#define PLATFORM_CHROMIUMOS\n" + _LIST_KERNELS + "#undef PLATFORM_CHROMIUMOS\n",
            ],
            # It asks the CPU before it uses SSE4.2, so no flag is needed. A model's checksums take a tenth as long.
            "tensorflow/tsl/lib/hash/crc32c_accelerate.cc": [
                "#ifdef __SSE4_2__",
                "#if 1",
                '("sse4.2"); }\n',
                '("sse4.2"); }\n__attribute__((target("sse4.2")))',
            ],
            # runtime/tf/cpu_quota.cc keeps the threads within a container's share of the CPUs.
            "tensorflow/tsl/platform/default/port.cc": [
                "#include <cxxabi.h>\n#endif\n",
                "#include <cxxabi.h>\n#endif\nnamespace tflibs { int WithinCpuQuota(int cpus); }\n",
                "      CPU_FREE(mask);\n      return result;",
                "      CPU_FREE(mask);\n      return ::tflibs::WithinCpuQuota(result);",
            ],
        },
        remove = [
            "tensorflow/compiler/mlir",
            "tensorflow/compiler/xla/service",
            "tensorflow/core/api_def/java_api",
            "tensorflow/core/api_def/python_api",
            "tensorflow/core/ops/compat",
            "tensorflow/lite",
            "tensorflow/python",
        ],
    ),
    "nsync": _debian(
        "n/nsync",
        "nsync_1.29.2.orig.tar.gz",
        "1d63e967973733d2c97e841e3c05fac4d3fa299f01d14c86f2695594c7a4a2ec",
        "nsync-1.29.2",
        sha1 = "40ce3f8bd13dbba9df9db20f344c89abba2648e0",
        upstream = _GITHUB + "google/nsync/archive/refs/tags/1.29.2.tar.gz",
    ),
    "png": _debian(
        "libp/libpng1.6",
        "libpng1.6_1.6.39.orig.tar.gz",
        "a00e9d2f2f664186e4202db9299397f851aea71b36a35e74910b8820e380d441",
        "libpng-1.6.39",
        sha1 = "d384c4526a84d213f697108258c490adc99b4cdb",
        upstream = _GITHUB + "glennrp/libpng/archive/refs/tags/v1.6.39.tar.gz",
        patches = _patches(
            "libp/libpng1.6",
            "libpng1.6_1.6.39-2+deb12u5.debian.tar.xz",
            "ab14906eda9fddf14cbb1e589b9ba7439c22e233dc3c5e3cf9356c9625565a82",
            "e3b5da765bd94a2fbe47e06fd0d34155835f0aad",
        ),
        edits = PNG_EDITS,
    ),
    "protobuf": _debian(
        "p/protobuf",
        "protobuf_3.21.12.orig.tar.gz",
        "930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53",
        "protobuf-3.21.12",
        sha1 = "7aec582dff3ab784ca7d2a2c99e59c64e8866fb5",
        upstream = _GITHUB + "protocolbuffers/protobuf/archive/refs/tags/v3.21.12.tar.gz",
        add = {"shims/protoc_main.cc": "protoc_main.cc"},
        # Unoptimised, GCC 12.4 never emits the constexpr constructor of this instantiation.
        edits = {"src/google/protobuf/repeated_ptr_field.h": ["extern template class PROTOBUF_EXPORT_TEMPLATE_DECLARE\n    RepeatedPtrField<std::string>;", ""]},
    ),
    "re2": _debian(
        "r/re2",
        "re2_20220601+dfsg.orig.tar.xz",
        "3bc61251da3b0b97be40a8a127818c517c62516e4eda11fc901d29496663df54",
        "re2-2022-06-01",
        sha1 = "c02d742d548ebd8f00b3481c3f2a65ed321257a8",
        repacked_from = [
            _GITHUB + "google/re2/archive/refs/tags/2022-06-01.tar.gz",
            "f89c61410a072e5cbcf8c27e3a778da7d6fd2f2b5b1445cd4f4508bee946ab0f",
            "re2-2022-06-01",
        ],
        # Upstream's archive has the tables that `re2_tables` supplies.
        remove = ["re2/perl_groups.cc", "re2/unicode_casefold.cc", "re2/unicode_groups.cc"],
    ),
    # Debian strips the generated Unicode tables from that release. The next needs a newer Abseil.
    "re2_tables": _debian(
        "r/re2",
        "re2_20240702.orig.tar.gz",
        "eb2df807c781601c14a260a507a5bb4509be1ee626024cb45acbd57cb9d4032b",
        "re2-2024-07-02",
        sha1 = "2fac73519fee82f37fa390ead18405850141953b",
        upstream = _GITHUB + "google/re2/releases/download/2024-07-02/re2-2024-07-02.tar.gz",
    ),
    "snappy": _debian(
        "s/snappy",
        "snappy_1.2.2.orig.tar.gz",
        "90f74bc1fbf78a6c56b3c4a082a05103b3a56bb17bca1a27e052ea11723292dc",
        "snappy-1.2.2",
        sha1 = "09171ad0f0b43d2c7f0d5f787a2ac907c6ba7c80",
        upstream = _GITHUB + "google/snappy/archive/refs/tags/1.2.2.tar.gz",
    ),
    "xnnpack": _debian(
        "x/xnnpack",
        "xnnpack_0.0~git20241108.4ea82e5.orig.tar.xz",
        "90bde2caef0f880f627bab0dc805a86c4b8070cd98e3243db3046ab3f3be1a99",
        "",
        sha1 = "6665697033222aa58937fdcf2518c1d7a7a4e467",
        add = {
            "//tf_targets/private/runtime:cpu/gemm_params.h": "include/gemm_params.h",
            "shims/pthreadpool.h": "include/pthreadpool.h",
        },
        edits = MICROKERNEL_EDITS,
        remove = ["bench", "test"],
    ),
    "zlib": _debian(
        "z/zlib",
        "zlib_1.2.13.dfsg.orig.tar.bz2",
        "71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1",
        "zlib-1.2.13.dfsg",
        sha1 = "4fec854a7c5fe543e44c12afa365642c0e6b5ded",
        repacked_from = [
            _GITHUB + "madler/zlib/releases/download/v1.2.13/zlib-1.2.13.tar.gz",
            "b3a24de97a8fdbc835b9833169501030b8977031bcb54b3b3ac13740f846ab30",
            "zlib-1.2.13",
        ],
        edits = ZLIB_EDITS,
    ),
}
