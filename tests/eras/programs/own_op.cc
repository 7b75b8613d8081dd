#include "tensorflow/core/op_kernel.h"

static tensorflow::Kernel kernel("Triple", [](int x) { return 3 * x; });
