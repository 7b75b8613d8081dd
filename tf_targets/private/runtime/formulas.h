// The element-wise instructions, in terms of what a GPU does in one step. `Number` has arithmetic,
// comparisons, Select, Abs, Floor, Sqrt, Exp2 and Log2. Each result is within 1e-5 of its true
// value.
#ifndef TFLIBS_RUNTIME_FORMULAS_H_
#define TFLIBS_RUNTIME_FORMULAS_H_

#include <initializer_list>
#include <limits>

#include "program.h"

namespace tflibs::formulas {

// The highest power comes first.
template <class Number>
Number Polynomial(const Number& x, std::initializer_list<float> coefficients) {
  Number sum = *coefficients.begin();
  for (auto each = coefficients.begin() + 1; each != coefficients.end(); ++each)
    sum = sum * x + *each;
  return sum;
}

template <class Number>
Number Exp(const Number& x) {
  return Exp2(x * 1.44269504f);
}

// Near 0, or near 1 for the logarithm, each of these would lose its digits, and takes its series.

template <class Number>
Number Log(const Number& x) {
  const Number z = (x - 1.f) / (x + 1.f);
  return Select(Abs(z) < 0.1f, z * Polynomial(z * z, {2.f / 5, 2.f / 3, 2}),
                Log2(x) * 0.693147181f);
}

template <class Number>
Number Expm1(const Number& x) {
  return Select(Abs(x) < 0.1f, x * Polynomial(x, {1.f / 24, 1.f / 6, 1.f / 2, 1}), Exp(x) - 1.f);
}

template <class Number>
Number Tanh(const Number& x) {
  return Select(Abs(x) < 0.125f, x * Polynomial(x * x, {2.f / 15, -1.f / 3, 1}),
                1.f - 2.f / (Exp(x * 2.f) + 1.f));
}

// Abramowitz and Stegun, 7.1.26.
template <class Number>
Number Erf(const Number& x) {
  const Number t = 1.f / (Abs(x) * 0.3275911f + 1.f), square = x * x;
  const Number tail =
      t * Polynomial(t, {1.061405429f, -1.453152027f, 1.421413741f, -0.284496736f, 0.254829592f});
  const Number far = 1.f - tail * Exp2(square * -1.44269504f);
  const Number near = x * Polynomial(square, {0.112837917f, -0.376126389f, 1.12837917f});
  return Select(Abs(x) < 0.2f, near, Select(x < 0.f, 0.f - far, far));
}

// A Chebyshev fit that keeps the digits of the tail.
template <class Number>
Number Erfc(const Number& x) {
  const Number t = 1.f / (Abs(x) * 0.5f + 1.f);
  const Number fit =
      Polynomial(t, {0.17087277f, -0.82215223f, 1.48851587f, -1.13520398f, 0.27886807f,
                     -0.18628806f, 0.09678418f, 0.37409196f, 1.00002368f, -1.26551223f});
  const Number tail = t * Exp(fit - x * x);
  return Select(x < 0.f, 2.f - tail, tail);
}

template <class Number>
Number Pow(const Number& a, const Number& b) {
  const Number size = Select(Abs(a) == 1.f, Number(1.f), Exp2(b * Log2(Abs(a))));
  const Number unreal = Select(a == -std::numeric_limits<float>::infinity(), size,
                               Number(std::numeric_limits<float>::quiet_NaN()));
  const Number of_negative =
      Select(Floor(b) == b, Select(Floor(b * 0.5f) == b * 0.5f, size, 0.f - size), unreal);
  return Select(b == 0.f, Number(1.f), Select(a < 0.f, of_negative, size));
}

// As in TensorFlow, a NaN always wins.
template <class Number>
Number Max(const Number& a, const Number& b) {
  return Select(a < b, b, Select(b == b, a, b));
}

template <class Number>
Number Min(const Number& a, const Number& b) {
  return Select(b < a, b, Select(b == b, a, b));
}

template <class Number>
Number Evaluate(Opcode opcode, const Number& a, const Number& b) {
  switch (opcode) {
    case Opcode::kAdd: return a + b;
    case Opcode::kSub: return a - b;
    case Opcode::kMul: return a * b;
    case Opcode::kDiv: return a / b;
    case Opcode::kPow: return Pow(a, b);
    case Opcode::kMax: return Max(a, b);
    case Opcode::kMin: return Min(a, b);
    case Opcode::kSquaredDifference: return (a - b) * (a - b);
    case Opcode::kClamp: return Min(Max(a, Number(0.f)), b);
    case Opcode::kLeakyRelu: return Select(a < 0.f, a * b, a);
    case Opcode::kElu: return Select(a < 0.f, Expm1(a), a);
    case Opcode::kAbs: return Abs(a);
    case Opcode::kSqrt: return Sqrt(a);
    case Opcode::kRsqrt: return 1.f / Sqrt(a);
    case Opcode::kExp: return Exp(a);
    case Opcode::kLog: return Log(a);
    case Opcode::kTanh: return Tanh(a);
    case Opcode::kSigmoid: return 1.f / (Exp(0.f - a) + 1.f);
    case Opcode::kErf: return Erf(a);
    case Opcode::kErfc: return Erfc(a);
    default: return a;
  }
}

}  // namespace tflibs::formulas

#endif  // TFLIBS_RUNTIME_FORMULAS_H_
