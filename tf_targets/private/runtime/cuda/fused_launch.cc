#include <map>

#include "own_launches.h"
#include "ptx.h"
#include "streams.h"

namespace tflibs::tf {
namespace {

struct Module {
  CUmodule handle = nullptr;
  CUfunction function = nullptr;
};

// All kernels of one form share their code. It stays loaded while a plan has it.
StatusOr<std::shared_ptr<const Module>> LoadModule(const engine::PtxForm& form) {
  using Key = std::pair<CUcontext, engine::PtxForm>;
  static auto* const mutex = new tensorflow::mutex;
  static auto* const modules = new std::map<Key, std::weak_ptr<const Module>>;
  Key key{nullptr, form};
  TF_RETURN_IF_ERROR(Checked(cuCtxGetCurrent(&key.first)));
  {
    const tensorflow::mutex_lock lock(*mutex);
    if (auto known = (*modules)[key].lock()) return known;
  }
  // Meanwhile, other plans may be made of the code that is there.
  const std::shared_ptr<Module> module(new Module, [key](Module* unused) {
    CUcontext popped;
    cuCtxPushCurrent(key.first);
    if (unused->handle) cuModuleUnload(unused->handle);
    cuCtxPopCurrent(&popped);
    delete unused;
    const tensorflow::mutex_lock lock(*mutex);
    if ((*modules)[key].expired()) modules->erase(key);
  });
  TF_RETURN_IF_ERROR(Checked(cuModuleLoadData(&module->handle, engine::WritePtx(form).c_str())));
  TF_RETURN_IF_ERROR(
      Checked(cuModuleGetFunction(&module->function, module->handle, engine::kPtxEntry)));
  const tensorflow::mutex_lock lock(*mutex);
  (*modules)[key] = module;
  return std::shared_ptr<const Module>(module);
}

}  // namespace

StatusOr<Fill> CompileFused(const engine::FusedKernel& kernel) {
  TF_ASSIGN_OR_RETURN(const auto module, LoadModule(engine::PtxForm(kernel)));
  const auto arguments = std::make_shared<engine::PtxArguments>(kernel);
  return Fill([module, arguments](const Placement& placement, absl::Span<void*> tensors) {
    void* parameters[engine::FusedKernel::kMaxLoads + 2] = {arguments.get()};
    for (size_t i = 0; i < tensors.size(); ++i) parameters[i + 1] = &tensors[i];
    return Checked(cuLaunchKernel(module->function, arguments->blocks(), 1, 1, arguments->threads(),
                                  1, 1, 0, StreamOf(placement.device_context), parameters,
                                  nullptr));
  });
}

}  // namespace tflibs::tf
