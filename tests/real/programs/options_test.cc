// Prints the ConfigProto that tflibs_set_options makes of each of some options, or its error.
#include <iostream>

#include "tensorflow/c/c_api_internal.h"
#include "tflibs/options.h"

int main() {
  const tflibs_options cases[] = {
      {},
      {"0,2", 1, 0.25, 300, 2, 1, 1, 1},
      {""},
      {nullptr, 0, 0, 0, 0, 0, 0, 1, "fast", uint64_t{1} << 40},
      {"first"},
      {nullptr, 0, 1.5},
      {nullptr, 0, 0, -1},
      {nullptr, 0, 0, 0, 0, 0, 0, 0, "quick"},
      {nullptr, 0, 0, 0, 0, 0, 0, 0, nullptr, UINT64_MAX},
  };
  for (const tflibs_options& options : cases) {
    TF_Status* status = TF_NewStatus();
    TF_SessionOptions* session_options = TF_NewSessionOptions();
    tflibs_set_options(session_options, &options, status);
    session_options->options.config.clear_experimental();
    std::cout << TF_Message(status) << session_options->options.config.ShortDebugString() << '\n';
  }
}
