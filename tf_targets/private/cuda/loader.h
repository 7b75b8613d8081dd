// Finds the driver and NVIDIA's libraries at run time, and says in one line what a machine lacks.
// Lean and full builds share it, so it is C++11 and needs nothing of TensorFlow or of the toolkit.
#ifndef TFLIBS_CUDA_LOADER_H_
#define TFLIBS_CUDA_LOADER_H_

#include <dlfcn.h>

#include <string>

namespace tflibs {
namespace cuda {

// From CUDA_VERSION's form, as in 12020, to "12.2".
inline std::string VersionName(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

inline std::string FileName(const std::string& library, int major) {
  return "lib" + library + ".so." + std::to_string(major);
}

inline void* Open(const std::string& library, int major) {
  return dlopen(FileName(library, major).c_str(), RTLD_NOW | RTLD_LOCAL);
}

inline void* OpenDriver() { return Open("cuda", 1); }

// The major version of the headers that a build with this toolkit was compiled against.
inline int HeaderMajor(const std::string& library, int toolkit) {
  const struct {
    const char* library;
    int major;
  } others[] = {{"cudnn", 8}, {"cufft", toolkit / 1000 - 1}, {"curand", 10}, {"cusolver", 11}};
  for (const auto& other : others) {
    if (library == other.library) return other.major;
  }
  return toolkit / 1000;
}

// Opens a library such as "cublas" in the headers' version, or else in the next, which has the
// functions that the kernels call. Where neither loads, `problem` gets the cause and the fix.
inline void* Load(const std::string& library, int toolkit, std::string* problem) {
  const int major = HeaderMajor(library, toolkit);
  for (int usable : {major, major + 1}) {
    if (void* handle = Open(library, usable)) return handle;
  }
  *problem = "tflibs: this model needs " + FileName(library, major) + " or .so." +
             std::to_string(major + 1) + " on the GPU, and the loader finds ";
  int other = major + 4;
  while (other >= major - 3 && !Open(library, other)) --other;
  if (other < major - 3) {
    *problem += "none. Fix: install one, or add its folder to LD_LIBRARY_PATH.";
  } else {
    *problem +=
        "version " + std::to_string(other) +
        ". Fix: install one of those, or build for the machine's version with `tflibs gen " +
        (library == "cudnn" ? "--cudnn-path`." : "--cuda`.");
  }
  return nullptr;
}

// Starts the driver. Returns the line that says why no GPU can be used, or nothing.
inline std::string StartDriver(int toolkit) {
  const auto because = [](const std::string& cause) {
    return "tflibs: running on the CPU, since " + cause + ".";
  };
  void* driver = OpenDriver();
  const auto find = [&](const char* name) { return driver ? dlsym(driver, name) : nullptr; };
  const auto get_version = reinterpret_cast<int (*)(int*)>(find("cuDriverGetVersion"));
  const auto init = reinterpret_cast<int (*)(unsigned)>(find("cuInit"));
  const auto get_error_name = reinterpret_cast<int (*)(int, const char**)>(find("cuGetErrorName"));
  if (!get_version || !init) return because("this machine has no NVIDIA driver (libcuda.so.1)");

  constexpr int kSuccess = 0, kNoDevice = 100;  // Values of CUresult.
  int version = 0;
  if (get_version(&version) == kSuccess && version / 1000 < toolkit / 1000) {
    return because("the driver serves CUDA " + VersionName(version) + " and this build has CUDA " +
                   VersionName(toolkit) + " (Fix: update the driver, or run `tflibs gen --cuda " +
                   VersionName(version) + "`)");
  }
  const int result = init(0);
  if (result == kSuccess) return "";
  if (result == kNoDevice) return because("the NVIDIA driver shows no GPU");
  const char* name = nullptr;
  if (get_error_name) get_error_name(result, &name);
  return because(std::string("the NVIDIA driver does not start (") + (name ? name : "unknown") +
                 ")");
}

}  // namespace cuda
}  // namespace tflibs

#endif  // TFLIBS_CUDA_LOADER_H_
