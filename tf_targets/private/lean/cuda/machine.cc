// Says in one line what a machine lacks for the GPU. It stands in for TensorFlow's dso_loader.cc,
// which knows one version of each library and gives up the GPU unless it finds seven of them.
#include <initializer_list>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tensorflow/tsl/platform/default/dso_loader.h"
#include "tensorflow/tsl/platform/errors.h"
#include "tensorflow/tsl/platform/logging.h"
#include "tflibs/loader.h"
#include "third_party/gpus/cuda/cuda_config.h"
#include "third_party/gpus/cuda/include/cuda.h"

namespace tflibs {
namespace {

tsl::StatusOr<void*> Load(const char* library) {
  std::string problem;
  if (void* handle = cuda::Load(library, CUDA_VERSION, &problem)) return handle;
  LOG(ERROR) << problem;
  return tsl::errors::FailedPrecondition(problem);
}

}  // namespace

bool HasDriver() {
  static const bool usable = [] {
    const std::string obstacle = cuda::StartDriver(CUDA_VERSION);
    if (!obstacle.empty()) LOG(WARNING) << obstacle;
    return obstacle.empty();
  }();
  return usable;
}

bool HasCodeFor(const std::string& gpu, int major, int minor) {
  const std::initializer_list<int> built = {TF_CUDA_COMPUTE_CAPABILITIES};
  for (int capability : built) {
    if (capability / 10 == major && capability % 10 <= minor) return true;
  }
  if (TFLIBS_OLDEST_PTX <= major * 10 + minor) {
    // A driver runs the machine code of later toolkits, but compiles none of their PTX.
    int driver = 0;
    if (cuDriverGetVersion(&driver) != CUDA_SUCCESS || driver >= CUDA_VERSION) return true;
    LOG(WARNING) << "tflibs: not using the " << gpu << ", since this build has only PTX of CUDA "
                 << cuda::VersionName(CUDA_VERSION) << " for it and the driver serves CUDA "
                 << cuda::VersionName(driver)
                 << ". Fix: update the driver, or run `tflibs gen --compute " << major << "."
                 << minor << "` and build again.";
    return false;
  }
  const auto dotted = [](std::string* out, int n) { absl::StrAppend(out, n / 10, ".", n % 10); };
  LOG(WARNING) << "tflibs: not using the " << gpu << ", since it has compute capability " << major
               << "." << minor << " and this build has code for "
               << absl::StrJoin(built, ", ", dotted) << ". Fix: run `tflibs gen --compute " << major
               << "." << minor << "`, and build again.";
  return false;
}

}  // namespace tflibs

namespace tsl::internal::DsoLoader {

StatusOr<void*> GetCudaDriverDsoHandle() {
  if (void* driver = tflibs::cuda::OpenDriver()) return driver;
  return errors::FailedPrecondition("cannot load libcuda.so.1");
}

StatusOr<void*> GetCublasDsoHandle() { return tflibs::Load("cublas"); }
StatusOr<void*> GetCublasLtDsoHandle() { return tflibs::Load("cublasLt"); }
StatusOr<void*> GetCudnnDsoHandle() { return tflibs::Load("cudnn"); }
StatusOr<void*> GetCufftDsoHandle() { return tflibs::Load("cufft"); }

Status MaybeTryDlopenGPULibraries() { return OkStatus(); }

}  // namespace tsl::internal::DsoLoader
