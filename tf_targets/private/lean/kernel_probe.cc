// Linked with a build's kernels and run by the build: fails unless every op on standard input,
// in lines such as `Cast DstT=float|int32`, is defined and has a CPU kernel for each type.
// A line that starts with `GPU:` asks for GPU kernels.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tensorflow/core/framework/kernel_def.pb.h"
#include "tensorflow/core/framework/op.h"
#include "tensorflow/core/framework/op_kernel.h"

namespace {

using tensorflow::KernelDef;

bool Accepts(const KernelDef& kernel, absl::string_view attr, absl::string_view type_name) {
  tensorflow::DataType type;
  if (!tensorflow::DataTypeFromString(type_name, &type)) return false;
  for (const auto& constraint : kernel.constraint()) {
    const auto& allowed = constraint.allowed_values().list().type();
    if (constraint.name() == attr && !std::count(allowed.begin(), allowed.end(), type)) {
      return false;
    }
  }
  return true;
}

std::vector<KernelDef> KernelsOf(absl::string_view op, absl::string_view device) {
  std::vector<KernelDef> kernels;
  const tensorflow::KernelList registered = tensorflow::GetRegisteredKernelsForOp(op);
  for (const KernelDef& kernel : registered.kernel()) {
    if (kernel.device_type() == device || kernel.device_type() == "DEFAULT") {
      kernels.push_back(kernel);
    }
  }
  return kernels;
}

// What the build lacks for one line, or nothing.
std::string Lack(absl::string_view line) {
  const std::string device = absl::ConsumePrefix(&line, "GPU:") ? "GPU" : "CPU";
  const std::vector<std::string> words = absl::StrSplit(line, ' ');
  const std::string& op = words[0];
  if (!tensorflow::OpRegistry::Global()->LookUp(op)) return "does not define the op " + op;
  const std::vector<KernelDef> kernels = KernelsOf(op, device);
  const std::string lack = "has no " + device + " kernel for the op " + op;
  for (size_t i = 1; i < words.size(); ++i) {
    const std::pair<std::string, std::string> attr = absl::StrSplit(words[i], '=');
    for (absl::string_view type : absl::StrSplit(attr.second, '|', absl::SkipEmpty())) {
      const auto fits = [&](const KernelDef& kernel) { return Accepts(kernel, attr.first, type); };
      if (std::none_of(kernels.begin(), kernels.end(), fits)) {
        return lack + " with " + attr.first + "=" + std::string(type);
      }
    }
  }
  return kernels.empty() ? lack : "";
}

}  // namespace

int main() {
  bool complete = true;
  for (std::string line; std::getline(std::cin, line);) {
    const std::string lack = Lack(line);
    if (lack.empty()) continue;
    std::cerr << "tflibs: this build " << lack
              << ". Fix: run `tflibs gen` again, which says which types the op can have.\n";
    complete = false;
  }
  return complete ? 0 : 1;
}
