// TFLIBS_WIDTH floats in one register, as the `Number` of formulas.h.
//
// Each instruction set compiles this with its own flags, so none of it may have external linkage.
#ifndef TFLIBS_RUNTIME_CPU_VECTOR_H_
#define TFLIBS_RUNTIME_CPU_VECTOR_H_

#if __x86_64__
#include <immintrin.h>
#elif __aarch64__
#include <arm_neon.h>
#endif

#include <cstddef>
#include <cstdint>

#include "../formulas.h"

namespace tflibs::cpu {
namespace {

constexpr size_t kWidth = TFLIBS_WIDTH;
using Lanes = float __attribute__((vector_size(4 * kWidth)));
using Bits = std::int32_t __attribute__((vector_size(4 * kWidth)));

struct Vector {
  Vector() = default;
  Vector(Lanes lanes) : lanes(lanes) {}
  Vector(float each) : lanes(each - Lanes{}) {}

  static Vector Load(const float* from) {
    Vector vector;
    __builtin_memcpy(&vector, from, sizeof vector);
    return vector;
  }
  void Store(float* to) const { __builtin_memcpy(to, this, sizeof *this); }

  friend Vector operator+(Vector a, Vector b) { return a.lanes + b.lanes; }
  friend Vector operator-(Vector a, Vector b) { return a.lanes - b.lanes; }
  friend Vector operator*(Vector a, Vector b) { return a.lanes * b.lanes; }
  friend Vector operator/(Vector a, Vector b) { return a.lanes / b.lanes; }
  friend Bits operator<(Vector a, Vector b) { return a.lanes < b.lanes; }
  friend Bits operator==(Vector a, Vector b) { return a.lanes == b.lanes; }

  Lanes lanes;
};

Bits BitsOf(Vector a) { return (Bits)a.lanes; }
Vector Select(Bits condition, Vector a, Vector b) { return condition ? a.lanes : b.lanes; }
Vector Abs(Vector a) { return (Lanes)(BitsOf(a) & 0x7fffffff); }

Vector Sqrt(Vector a) {
#if __x86_64__ && TFLIBS_WIDTH == 16
  return _mm512_sqrt_ps(a.lanes);
#elif __x86_64__ && TFLIBS_WIDTH == 8
  return _mm256_sqrt_ps(a.lanes);
#elif __x86_64__
  return _mm_sqrt_ps(a.lanes);
#elif __aarch64__
  return vsqrtq_f32(a.lanes);
#else
  for (size_t i = 0; i < kWidth; ++i) a.lanes[i] = __builtin_sqrtf(a.lanes[i]);
  return a;
#endif
}

Vector Floor(Vector a) {
  constexpr float kNoFraction = 1 << 23;
  const Vector size = (Abs(a) + kNoFraction) - kNoFraction;
  const Vector near = Select(a < 0.f, 0.f - size, size);
  return Select(Abs(a) < kNoFraction, Select(a < near, near - 1.f, near), a);
}

Vector Exp2(Vector a) {
  // Added to a number, this leaves the nearest whole one in the low bits.
  const Vector rounder = 1.5f * (1 << 23);
  a = Select(a < -160.f, -160.f, Select(160.f < a, 160.f, a));
  const Vector shifted = a + rounder;
  const Vector power =
      formulas::Polynomial(a - (shifted - rounder), {1.54035304e-4f, 1.33335581e-3f, 9.61812911e-3f,
                                                     0.0555041087f, 0.240226507f, 0.693147181f, 1});
  // In two factors, so that it overflows and underflows by itself.
  const Bits whole = BitsOf(shifted) - BitsOf(rounder), half = whole >> 1;
  return power * (Lanes)((half + 127) << 23) * (Lanes)((whole - half + 127) << 23);
}

Vector Log2(Vector a) {
  const Bits exponent = (BitsOf(a) - BitsOf(0.707106781f)) >> 23;
  const Vector fraction = (Lanes)(BitsOf(a) - (exponent << 23));
  const Vector z = (fraction - 1.f) / (fraction + 1.f);
  const Vector series = z * formulas::Polynomial(z * z, {2.f / 9, 2.f / 7, 2.f / 5, 2.f / 3, 2});
  const Vector finite = series * 1.44269504f + __builtin_convertvector(exponent, Lanes);
  const Vector positive = Select(a < __builtin_inff(), finite, a);
  return Select(0.f < a, positive, Select(a == 0.f, -__builtin_inff(), __builtin_nanf("")));
}

}  // namespace
}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_VECTOR_H_
