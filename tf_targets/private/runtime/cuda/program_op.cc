// Runs a program on a GPU, as a kernel that the driver compiles for it.
#include <map>

#include "ptx.h"
#include "streams.h"
#include "third_party/gpus/cuda/include/cuda.h"

namespace tflibs {
namespace {

Status CheckedDriver(CUresult result) {
  if (result == CUDA_SUCCESS) return tensorflow::OkStatus();
  const char* name = "unknown";
  cuGetErrorName(result, &name);
  return tensorflow::errors::Internal("the driver answers ", name, " for a fused kernel");
}

// Layers of one shape share a kernel. It stays loaded while a plan has it.
StatusOr<std::shared_ptr<CUmod_st>> Compile(const std::string& text) {
  static auto* const mutex = new tensorflow::mutex;
  static auto* const modules = new std::map<std::string, std::weak_ptr<CUmod_st>>;
  tensorflow::mutex_lock lock(*mutex);
  CUcontext context;
  TF_RETURN_IF_ERROR(CheckedDriver(cuCtxGetCurrent(&context)));
  const std::string key = absl::StrCat(absl::Hex(context), text);
  if (auto known = (*modules)[key].lock()) return known;
  CUmodule loaded;
  TF_RETURN_IF_ERROR(CheckedDriver(cuModuleLoadData(&loaded, text.c_str())));
  const std::shared_ptr<CUmod_st> module(loaded, [context, key](CUmodule unused) {
    tensorflow::mutex_lock lock(*mutex);
    if ((*modules)[key].expired()) modules->erase(key);
    CUcontext popped;
    cuCtxPushCurrent(context);
    cuModuleUnload(unused);
    cuCtxPopCurrent(&popped);
  });
  (*modules)[key] = module;
  return module;
}

class GpuProgram : public tensorflow::OpKernel {
 public:
  explicit GpuProgram(tensorflow::OpKernelConstruction* construction) : OpKernel(construction) {
    OP_REQUIRES_OK(construction, construction->GetAttr("shape", &shape_));
    Program program;
    def().attr().at("program").s().copy(reinterpret_cast<char*>(&program), sizeof program);
    const PtxKernel kernel = WritePtx(program);
    blocks_ = kernel.blocks;
    threads_ = kernel.threads;
    OP_REQUIRES_VALUE(module_, construction, Compile(kernel.text));
    OP_REQUIRES_OK(construction,
                   CheckedDriver(cuModuleGetFunction(&function_, module_.get(), PtxKernel::kName)));
  }

  void Compute(tensorflow::OpKernelContext* context) override {
    Tensor* output;
    OP_REQUIRES_OK(context, context->allocate_output(0, shape_, &output));
    void *tensors[Program::kMostLoads + 1], *parameters[Program::kMostLoads + 1];
    for (int i = 0; i <= num_inputs(); ++i) {
      tensors[i] = (i < num_inputs() ? context->input(i) : *output).data();
      parameters[i] = &tensors[i];
      OP_REQUIRES(context,
                  reinterpret_cast<std::uintptr_t>(tensors[i]) % PtxKernel::kAlignment == 0,
                  tensorflow::errors::Internal("a tensor is not aligned"));
    }
    const CUstream stream = StreamOf(context->op_device_context());
    OP_REQUIRES_OK(context, CheckedDriver(cuLaunchKernel(function_, blocks_, 1, 1, threads_, 1, 1,
                                                         0, stream, parameters, nullptr)));
  }

 private:
  tensorflow::TensorShape shape_;
  std::shared_ptr<CUmod_st> module_;
  CUfunction function_;
  std::uint32_t blocks_, threads_;
};

REGISTER_KERNEL_BUILDER(Name(kProgramOp).Device(tensorflow::DEVICE_GPU), GpuProgram);

}  // namespace
}  // namespace tflibs
