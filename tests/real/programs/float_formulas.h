// The formulas of the fused kernels, for the host's float.
#include <cmath>

inline float Select(bool condition, float a, float b) { return condition ? a : b; }
inline float Abs(float x) { return std::abs(x); }
inline float Floor(float x) { return std::floor(x); }
inline float Sqrt(float x) { return std::sqrt(x); }
inline float Exp2(float x) { return std::exp2(x); }
inline float Log2(float x) { return std::log2(x); }

#include "tf_targets/private/runtime/formulas.h"
