// Sizes that may be open, so that one compilation serves inputs of many shapes.
//
// An open size has a value, that of the shapes at hand, and the passes compute and decide with it
// as with any integer. Meanwhile a `Trace` notes how each size follows from the symbols, and what
// each decision relied on. The result holds for all values of the symbols that lead to the same
// decisions.
#ifndef TFLIBS_RUNTIME_IR_SIZE_H_
#define TFLIBS_RUNTIME_IR_SIZE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

namespace tflibs::engine {

class Size {
 public:
  enum Operator { kSymbol, kNumber, kAdd, kSub, kMul, kDiv, kMod, kLess, kEqual };

  constexpr Size(int64_t value = 0) : value_(value) {}

  // The compilation then holds only for this value. So code that knows nothing of open sizes is
  // right, but serves fewer shapes.
  operator int64_t() const { return term_ ? Pin() : value_; }
  explicit operator bool() const { return !Apply(kEqual, *this, 0).value_; }

  // Nothing may be decided by these, except that two sizes with one term are always equal.
  int64_t sample() const { return value_; }
  int term() const { return term_; }  // Its place in the trace, or 0 if it is not open.

  // A comparison gives 0 or 1, which is not open.
  static Size Apply(Operator op, Size a, Size b) {
    return a.term_ | b.term_ ? Note(op, a, b) : Size(Compute(op, a.value_, b.value_));
  }

  static constexpr int64_t Compute(Operator op, int64_t a, int64_t b) {
    switch (op) {
      case kAdd: return a + b;
      case kSub: return a - b;
      case kMul: return a * b;
      case kDiv: return a / b;
      case kMod: return a % b;
      case kLess: return a < b;
      case kEqual: return a == b;
      case kSymbol:
      case kNumber: break;
    }
    __builtin_trap();
  }

 private:
  friend class Trace;

  static Size Note(Operator op, Size a, Size b);
  int64_t Pin() const;

  int64_t value_;
  int term_ = 0;
};

using Sizes = std::vector<Size>;

// For a size beside a size or an integer.
template <class A, class B, class Result>
using IfSizes = std::enable_if_t<(std::is_same_v<A, Size> && std::is_integral_v<B>) ||
                                     ((std::is_same_v<A, Size> || std::is_integral_v<A>) &&
                                      std::is_same_v<B, Size>),
                                 Result>;

#define TFLIBS_ARITHMETIC(sign, op)             \
  template <class A, class B>                   \
  IfSizes<A, B, Size> operator sign(A a, B b) { \
    return Size::Apply(Size::op, a, b);         \
  }                                             \
  inline Size& operator sign##=(Size & a, Size b) { return a = a sign b; }
TFLIBS_ARITHMETIC(+, kAdd)
TFLIBS_ARITHMETIC(-, kSub)
TFLIBS_ARITHMETIC(*, kMul)
TFLIBS_ARITHMETIC(/, kDiv)
TFLIBS_ARITHMETIC(%, kMod)
#undef TFLIBS_ARITHMETIC

#define TFLIBS_COMPARISON(sign, op, first, second, outcome)          \
  template <class A, class B>                                        \
  IfSizes<A, B, bool> operator sign(A a, B b) {                      \
    return Size::Apply(Size::op, first, second).sample() == outcome; \
  }
TFLIBS_COMPARISON(==, kEqual, a, b, 1)
TFLIBS_COMPARISON(!=, kEqual, a, b, 0)
TFLIBS_COMPARISON(<, kLess, a, b, 1)
TFLIBS_COMPARISON(>=, kLess, a, b, 0)
TFLIBS_COMPARISON(>, kLess, b, a, 1)
TFLIBS_COMPARISON(<=, kLess, b, a, 0)
#undef TFLIBS_COMPARISON

class Trace {
 public:
  // While one lives, this thread may compute with the trace's sizes.
  class Scope {
   public:
    explicit Scope(Trace* trace);
    Scope(const Scope&) = delete;
    ~Scope();
  };

  Size AddSymbol(int64_t sample) { return Add({Size::kSymbol, 0, 0, sample}); }

 private:
  friend class Size;
  friend class Binding;

  struct Term {
    Size::Operator op;
    int a, b;
    int64_t sample;
    bool is_pinned = false;  // Whether it must have that value.
  };

  Size Add(Term term);
  // Each is noted once.
  Size Find(Term term);

  std::vector<Term> terms_ = {{}};
  std::map<std::tuple<Size::Operator, int, int, int64_t>, int> known_;
};

// Other values for a trace's symbols. Each gets its value where it is first met.
class Binding {
 public:
  explicit Binding(const Trace& trace) : trace_(trace) {}

  // Whether the size has that value. A symbol that had none has it from now on.
  bool Match(Size size, int64_t value);
  // It gives nothing if a symbol lacks its value, or if the arithmetic fails.
  std::optional<int64_t> ValueOf(Size size) {
    return size.term() ? Find(size.term()) : size.sample();
  }
  // Whether each decision would be the same, as far as the symbols have their values.
  bool MayHold();
  // The same, and every size has a value.
  bool Holds();

 private:
  std::optional<int64_t> Find(int term);

  const Trace& trace_;
  std::vector<std::optional<int64_t>> values_;
};

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_IR_SIZE_H_
