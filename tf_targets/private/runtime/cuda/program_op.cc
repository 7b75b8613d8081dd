#include "launch.h"
#include "streams.h"

namespace tflibs {
namespace {

class GpuProgram : public tensorflow::OpKernel {
 public:
  explicit GpuProgram(tensorflow::OpKernelConstruction* construction) : OpKernel(construction) {
    def().attr().at("program").s().copy(reinterpret_cast<char*>(&program_), sizeof program_);
    OP_REQUIRES_OK(construction, construction->GetAttr("shape", &shape_));
  }

  void Compute(tensorflow::OpKernelContext* context) override {
    const void* inputs[Program::kMostLoads];
    for (int i = 0; i < num_inputs(); ++i) inputs[i] = context->input(i).data();
    Tensor* output;
    OP_REQUIRES_OK(context, context->allocate_output(0, shape_, &output));
    OP_REQUIRES_OK(context, Checked(LaunchProgram(program_, inputs, output->data(), StreamOf(context->op_device_context()))));
  }

 private:
  Program program_;
  tensorflow::TensorShape shape_;
};

REGISTER_KERNEL_BUILDER(Name(kProgramOp).Device(tensorflow::DEVICE_GPU), GpuProgram);

}  // namespace
}  // namespace tflibs
