#include "size.h"

#include "check.h"

namespace tflibs::engine {
namespace {

thread_local Trace* current_trace = nullptr;

Trace& CurrentTrace() {
  TFLIBS_CHECK(current_trace);
  return *current_trace;
}

// Whether it neither overflows nor divides by zero.
bool IsDefined(Size::Operator op, int64_t a, int64_t b) {
  int64_t result;
  if (op == Size::kAdd) return !__builtin_add_overflow(a, b, &result);
  if (op == Size::kSub) return !__builtin_sub_overflow(a, b, &result);
  if (op == Size::kMul) return !__builtin_mul_overflow(a, b, &result);
  return (op != Size::kDiv && op != Size::kMod) || (b && (a != INT64_MIN || b != -1));
}

}  // namespace

Size Size::Note(Operator op, Size a, Size b) {
  const int64_t value = Compute(op, a.value_, b.value_);
  const bool compares = op == kLess || op == kEqual;
  if (compares && a.term_ == b.term_) return value;
  if (op == kMul && !(a.term_ && b.term_) && (a.term_ ? b : a).value_ == 1) return a.term_ ? a : b;
  Trace& trace = CurrentTrace();
  const auto term = [&](Size size) {
    return size.term_ ? size.term_ : trace.Find({kNumber, 0, 0, size.value_}).term_;
  };
  const Size result = trace.Find({op, term(a), term(b), value});
  return compares ? Size(result.Pin()) : result;
}

int64_t Size::Pin() const {
  CurrentTrace().terms_[term_].is_pinned = true;
  return value_;
}

Trace::Scope::Scope(Trace* trace) {
  TFLIBS_CHECK(!current_trace);
  current_trace = trace;
}

Trace::Scope::~Scope() { current_trace = nullptr; }

Size Trace::Add(Term term) {
  Size size = term.sample;
  size.term_ = terms_.size();
  terms_.push_back(term);
  return size;
}

Size Trace::Find(Term term) {
  Size size = term.sample;
  int& known = known_[{term.op, term.a, term.b, term.sample}];
  size.term_ = known = known ? known : Add(term).term_;
  return size;
}

std::optional<int64_t> Binding::Find(int index) {
  if (values_.size() < trace_.terms_.size()) values_.resize(trace_.terms_.size());
  const Trace::Term& term = trace_.terms_[index];
  if (values_[index] || term.op == Size::kSymbol) return values_[index];
  if (term.op == Size::kNumber) return term.sample;
  const std::optional<int64_t> a = Find(term.a), b = a ? Find(term.b) : a;
  if (b && IsDefined(term.op, *a, *b)) values_[index] = Size::Compute(term.op, *a, *b);
  return values_[index];
}

bool Binding::Match(Size size, int64_t value) {
  if (!ValueOf(size) && trace_.terms_[size.term()].op == Size::kSymbol)
    values_[size.term()] = value;
  return ValueOf(size) == value;
}

bool Binding::MayHold() {
  for (size_t index = 1; index < trace_.terms_.size(); ++index) {
    const Trace::Term& term = trace_.terms_[index];
    if (term.is_pinned && Find(index).value_or(term.sample) != term.sample) return false;
  }
  return true;
}

bool Binding::Holds() {
  for (size_t index = 1; index < trace_.terms_.size(); ++index) {
    if (!Find(index)) return false;
  }
  return MayHold();
}

}  // namespace tflibs::engine
