// Finds the driver and NVIDIA's libraries when they are first needed, and says in one line what a
// machine lacks. It stands in for TensorFlow's dso_loader.cc, which knows one version of each
// library and gives up the GPU unless it finds seven of them.
#include <dlfcn.h>

#include <initializer_list>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tensorflow/tsl/platform/default/dso_loader.h"
#include "tensorflow/tsl/platform/errors.h"
#include "tensorflow/tsl/platform/logging.h"
#include "third_party/gpus/cuda/cuda_config.h"
#include "third_party/gpus/cuda/include/cuda.h"

namespace tflibs {
namespace {

constexpr int kCudaMajor = CUDA_VERSION / 1000;

std::string CudaName(int version) { return absl::StrCat(version / 1000, ".", version % 1000 / 10); }

void* Open(const char* name, int major) {
  return dlopen(absl::StrCat("lib", name, ".so.", major).c_str(), RTLD_NOW | RTLD_LOCAL);
}

// `major` is the version of the headers. The next one has every function that the kernels call.
tsl::StatusOr<void*> Load(const char* name, int major, const char* flag) {
  for (int usable : {major, major + 1}) {
    if (void* library = Open(name, usable)) return library;
  }
  std::string message = absl::StrCat("tflibs: this model needs lib", name, ".so.", major,
                                     " or .so.", major + 1, " on the GPU, and the loader finds ");
  int other = major + 4;
  while (other >= major - 3 && !Open(name, other)) --other;
  if (other < major - 3) {
    absl::StrAppend(&message, "none. Fix: install one, or add its folder to LD_LIBRARY_PATH.");
  } else {
    absl::StrAppend(&message, "version ", other, ". Fix: install one of those, or build for the ",
                    "machine's version with `tflibs gen ", flag, "`.");
  }
  LOG(ERROR) << message;
  return tsl::errors::FailedPrecondition(message);
}

// Why no GPU can be used, or nothing.
std::string Obstacle() {
  if (!tsl::internal::DsoLoader::GetCudaDriverDsoHandle().ok()) {
    return "this machine has no NVIDIA driver (libcuda.so.1)";
  }
  int driver = 0;
  if (cuDriverGetVersion(&driver) == CUDA_SUCCESS && driver / 1000 < kCudaMajor) {
    return absl::StrCat("the driver serves CUDA ", CudaName(driver), " and this build has CUDA ",
                        CudaName(CUDA_VERSION),
                        " (Fix: update the driver, or run `tflibs gen --cuda ", CudaName(driver),
                        "`)");
  }
  const CUresult result = cuInit(0);
  if (result == CUDA_SUCCESS) return "";
  if (result == CUDA_ERROR_NO_DEVICE) return "the NVIDIA driver shows no GPU";
  const char* name = "unknown";
  cuGetErrorName(result, &name);
  return absl::StrCat("the NVIDIA driver does not start (", name, ")");
}

}  // namespace

bool HasDriver() {
  static const bool usable = [] {
    const std::string obstacle = Obstacle();
    if (!obstacle.empty()) LOG(WARNING) << "tflibs: running on the CPU, since " << obstacle << ".";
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
                 << CudaName(CUDA_VERSION) << " for it and the driver serves CUDA "
                 << CudaName(driver) << ". Fix: update the driver, or run `tflibs gen --compute "
                 << major << "." << minor << "` and build again.";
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
  if (void* driver = tflibs::Open("cuda", 1)) return driver;
  return errors::FailedPrecondition("cannot load libcuda.so.1");
}

StatusOr<void*> GetCublasDsoHandle() {
  return tflibs::Load("cublas", tflibs::kCudaMajor, "--cuda");
}

StatusOr<void*> GetCublasLtDsoHandle() {
  return tflibs::Load("cublasLt", tflibs::kCudaMajor, "--cuda");
}

StatusOr<void*> GetCudnnDsoHandle() { return tflibs::Load("cudnn", 8, "--cudnn-path"); }

StatusOr<void*> GetCufftDsoHandle() {
  return tflibs::Load("cufft", tflibs::kCudaMajor - 1, "--cuda");
}

Status MaybeTryDlopenGPULibraries() { return OkStatus(); }

}  // namespace tsl::internal::DsoLoader
