// Each thread takes its elements through all instructions, in registers. It reads and writes them
// as vectors where it finds that they lie so, and else one by one.
#include "ptx.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "../ir/formulas.h"
#include "absl/base/casts.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"

namespace tflibs::engine {
namespace ptx {

using absl::StrCat;
using Operand = std::string;

constexpr std::uint32_t kWidth = PtxArguments::kWidth, kWarp = 32;

// The body of a kernel. `Compute` writes each of its registers once, so it leaves out an
// instruction that repeats.
class Code {
 public:
  // The kind is that of the new register: f, r, d, h or p for f32, b32, b64, b16 or a predicate.
  template <class... Operands>
  Operand Compute(char kind, absl::string_view instruction, const Operands&... operands) {
    const std::string listed = absl::StrJoin({StrCat(operands)...}, ", ");
    Operand& result = known_[StrCat(instruction, " ", listed)];
    if (result.empty()) Do(instruction, " ", result = Register(kind), ", ", listed);
    return result;
  }

  template <class... Parts>
  void Do(const Parts&... parts) {
    absl::StrAppend(&text_, parts..., ";\n");
  }

  // What either side computes is not known after it.
  template <class Then, class Else>
  void If(const Operand& condition, Then then, Else otherwise) {
    const std::map<std::string, Operand> known = known_;
    const int label = registers_++;
    Do("@!", condition, " bra otherwise", label);
    then();
    Do("bra joined", label);
    absl::StrAppend(&text_, "otherwise", label, ":\n");
    known_ = known;
    otherwise();
    absl::StrAppend(&text_, "joined", label, ":\n");
    known_ = known;
  }

  Operand Register(char kind) { return StrCat("%", std::string(1, kind), registers_++); }

  std::string Text() const {
    return absl::Substitute(
               ".reg .f32 %f<$0>;\n.reg .b32 %r<$0>;\n.reg .b64 %d<$0>;\n.reg .b16 %h<$0>;\n.reg .pred %p<$0>;\n",
               registers_) +
           text_;
  }

 private:
  std::string text_;
  std::map<std::string, Operand> known_;
  int registers_ = 0;
};

thread_local Code* code;

// The `Number` of formulas.h. Computing with it adds to `code`.
struct Float {
  Float(float number = 0)
      : name(StrCat("0f", absl::Hex(absl::bit_cast<std::uint32_t>(number), absl::kZeroPad8))) {}
  explicit Float(Operand name) : name(std::move(name)) {}

  Operand name;
};

template <class... Floats>
Float Apply(absl::string_view instruction, const Floats&... operands) {
  return Float(code->Compute('f', StrCat(instruction, ".f32"), operands.name...));
}

// With `.rn`, the assembler joins no product with a sum, so that a * b - a * b stays 0. With
// `.ftz`, a denormal counts as zero, as in Python's kernels.
Float operator+(const Float& a, const Float& b) { return Apply("add.rn.ftz", a, b); }
Float operator-(const Float& a, const Float& b) { return Apply("sub.rn.ftz", a, b); }
Float operator*(const Float& a, const Float& b) { return Apply("mul.rn.ftz", a, b); }
Float operator/(const Float& a, const Float& b) { return Apply("div.rn.ftz", a, b); }
Float MulAdd(const Float& a, const Float& b, const Float& c) {
  return Apply("fma.rn.ftz", a, b, c);
}
// The formulas have a plain number only above a divisor for which a quick reciprocal is exact
// enough.
Float operator/(float a, const Float& b) { return Apply("rcp.approx.ftz", b) * a; }
Operand operator<(const Float& a, const Float& b) {
  return code->Compute('p', "setp.lt.ftz.f32", a.name, b.name);
}
Operand operator==(const Float& a, const Float& b) {
  return code->Compute('p', "setp.eq.ftz.f32", a.name, b.name);
}
Float Select(const Operand& condition, const Float& a, const Float& b) {
  return Apply("selp", a, b, Float(condition));
}
Float Abs(const Float& x) { return Apply("abs", x); }
Float Sqrt(const Float& x) { return Apply("sqrt.rn.ftz", x); }

// What the product with log2(e) loses in rounding corrects the power.
Float Exp(const Float& x) {
  const Float bounded = Select(110.f < x, 110.f, Select(x < -110.f, -110.f, x));
  const Float high = bounded * 1.44269502f;
  const Float low =
      MulAdd(bounded, 1.92596299e-8f, MulAdd(bounded, 1.44269502f, Apply("neg", high)));
  return Apply("ex2.approx.ftz", high) * MulAdd(low, 0.693147181f, 1.f);
}

std::array<Float, 2> Frexp(const Float& x) {
  const Operand bits = code->Compute('r', "mov.b32", x.name);
  const Operand above = code->Compute('r', "sub.s32", bits, absl::bit_cast<int>(0.707106781f));
  const Operand exponent = code->Compute('r', "shr.s32", above, 23);
  const Operand fraction = code->Compute('r', "mad.lo.s32", exponent, -(1 << 23), bits);
  return {Float(code->Compute('f', "mov.b32", fraction)),
          Float(code->Compute('f', "cvt.rn.f32.s32", exponent))};
}

Float Widen(ElementType type, const Operand& bits) {
  if (type == ElementType::kHalf) return Float(code->Compute('f', "cvt.f32.f16", bits));
  return Float(code->Compute(
      'f', "mov.b32", code->Compute('r', "shl.b32", code->Compute('r', "cvt.u32.u16", bits), 16)));
}

// Rounds to the nearest, and a tie to the even one.
Operand Narrow(ElementType type, const Float& x) {
  if (type == ElementType::kHalf) return code->Compute('h', "cvt.rn.f16.f32", x.name);
  const Operand bits = code->Compute('r', "mov.b32", x.name);
  const Operand odd = code->Compute('r', "bfe.u32", bits, 16, 1);
  const Operand rounded =
      code->Compute('r', "add.u32", code->Compute('r', "add.u32", bits, 0x7fff), odd);
  const Operand high =
      code->Compute('h', "cvt.u16.u32", code->Compute('r', "shr.u32", rounded, 16));
  return code->Compute('h', "selp.b16", high, 0x7fc0, x == x);
}

using Chunk = std::array<Float, kWidth>;

class Writer {
 public:
  explicit Writer(const PtxForm& form) : form_(form) {}

  std::string Write() {
    Code body;
    code = &body;
    FindElements();
    std::vector<Chunk> loaded, results;
    for (int i = 0; i < form_.load_count; ++i) loaded.push_back(Load(i));
    for (int i = 0; i < form_.step_count; ++i) {
      const PtxForm::Step& step = form_.steps[i];
      const auto fetch = [&](Source source) {
        if (source.kind != Source::kNumber)
          return (source.kind == Source::kLoad ? loaded : results)[source.index];
        Chunk same;
        same.fill(Float(code->Compute('f', "ld.param.f32", At(arguments_.numbers[i]))));
        return same;
      };
      results.push_back(Run(step.opcode, fetch(step.a), fetch(step.b), i));
    }
    Store(results.back());

    std::string parameters = StrCat(".param .align 4 .b8 arguments[",
                                    PlaceOf(arguments_.layouts + form_.load_count + 1), "]");
    for (int i = 0; i <= form_.load_count; ++i)
      absl::StrAppend(&parameters, ", .param .u64 tensor", i);
    return absl::Substitute(
        ".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry $0($1)\n.maxntid $2, 1, 1\n{\n$3ret;\n}\n",
        kPtxEntry, parameters,
        form_.has_long_rows ? PtxArguments::kMaxThreads : PtxArguments::kMinThreads, body.Text());
  }

 private:
  size_t PlaceOf(const void* field) const {
    return static_cast<const char*>(field) - reinterpret_cast<const char*>(&arguments_);
  }
  template <class Field>
  Operand At(const Field& field) const {
    return StrCat("[arguments+", PlaceOf(&field), "]");
  }
  Operand Argument(const std::uint32_t& field) const { return Integer("ld.param", At(field)); }

  template <class... Operands>
  static Operand Integer(absl::string_view instruction, const Operands&... operands) {
    return code->Compute('r', StrCat(instruction, ".u32"), operands...);
  }
  template <class... Operands>
  static Operand Bitwise(absl::string_view instruction, const Operands&... operands) {
    return code->Compute('r', StrCat(instruction, ".b32"), operands...);
  }

  // A thread beyond a row's or the tensor's end reads the first elements, and writes nothing.
  void FindElements() {
    thread_ = Integer("mov", "%tid.x");
    own_row_ = Integer("mad.lo", Integer("mov", "%ctaid.x"), Integer("mov", "%ntid.x"), thread_);
    const Operand row = form_.has_rows ? Argument(arguments_.row) : StrCat(kWidth);
    column_ = "0";
    if (form_.has_rows) {
      lanes_ = Bitwise("shl", 1, Argument(arguments_.lane_bits));
      own_row_ = Integer("shr", own_row_, Argument(arguments_.lane_bits));
      column_ = Integer("mul.lo", Bitwise("and", thread_, Integer("sub", lanes_, 1)), kWidth);
    }
    const Operand first = Integer("mad.lo", own_row_, row, column_);
    left_ = code->Compute('r', "min.s32", Integer("sub", row, column_),
                          Integer("sub", Argument(arguments_.elements), first));
    first_ = Integer("selp", first, 0, IsValid(0));
  }

  Operand IsValid(int element) { return code->Compute('p', "setp.gt.s32", left_, element); }
  Operand Index(int element) {
    return element ? Integer("selp", Integer("add", first_, element), 0, IsValid(element)) : first_;
  }

  Operand Divide(const Operand& index, const PtxArguments::Divisor& divisor) const {
    return Integer("shr", Integer("mad.hi", index, Argument(divisor.factor), index),
                   Argument(divisor.shift));
  }

  Operand Address(int tensor, Operand index) {
    const PtxArguments::Layout& layout = arguments_.layouts[tensor];
    const PtxForm::Tensor& form = form_.tensors[tensor];
    Operand offset = form.innermost == PtxForm::kOther
                         ? Integer("mul.lo", index, Argument(layout.factors[0]))
                     : form.innermost == PtxForm::kOne ? index
                                                       : Integer("mov", 0);
    for (int axis = 1; axis < form.rank; ++axis) {
      index = Divide(index, layout.sizes[axis - 1]);
      offset = Integer("mad.lo", index, Argument(layout.factors[axis]), offset);
    }
    const Operand start =
        code->Compute('d', "cvta.to.global.u64",
                      code->Compute('d', "ld.param.u64", StrCat("[tensor", tensor, "]")));
    return code->Compute('d', "mad.wide.u32", offset, InfoOf(form.type).bytes, start);
  }

  // Whether eight elements from the thread's first on lie within the innermost axis, and are either
  // all the same or fit for a vector instruction.
  Operand RunsAlong(int tensor) {
    const PtxArguments::Layout& layout = arguments_.layouts[tensor];
    const PtxForm::Tensor& form = form_.tensors[tensor];
    Operand end = Argument(layout.innermost_size);
    if (form.rank > 1) end = Integer("mad.lo", Divide(first_, layout.sizes[0]), end, end);
    const Operand room = Integer("sub", end, first_);
    const Operand fits = code->Compute('p', "setp.ge.u32", room, kWidth);
    if (form.innermost == PtxForm::kZero) return fits;
    if (form.innermost == PtxForm::kOther) return code->Compute('p', "setp.eq.u32", room, 0);
    const Operand low = code->Compute('r', "cvt.u32.u64", Address(tensor, first_));
    return code->Compute('p', "setp.eq.and.u32", Bitwise("and", low, 15), 0, fits);
  }

  Float LoadOne(int tensor, int element) {
    const ElementType type = form_.tensors[tensor].type;
    const Operand address = StrCat("[", Address(tensor, Index(element)), "]");
    return type == ElementType::kFloat
               ? Float(code->Compute('f', "ld.global.nc.f32", address))
               : Widen(type, code->Compute('h', "ld.global.nc.b16", address));
  }

  Chunk LoadAlong(int tensor) {
    const ElementType type = form_.tensors[tensor].type;
    const bool floats = type == ElementType::kFloat;
    Chunk chunk;
    if (form_.tensors[tensor].innermost == PtxForm::kZero)
      return chunk.fill(LoadOne(tensor, 0)), chunk;
    const Operand address = Address(tensor, first_);
    for (int first = 0; first < kWidth; first += floats ? 4 : 8) {
      Operand words[4];
      for (Operand& word : words) word = code->Register(floats ? 'f' : 'r');
      code->Do("ld.global.nc.v4.b32 {", absl::StrJoin(words, ", "), "}, [", address, "+", 4 * first,
               "]");
      for (int i = 0; i < 4; ++i) {
        if (floats) {
          chunk[first + i] = Float(words[i]);
          continue;
        }
        const Operand low = code->Register('h'), high = code->Register('h');
        code->Do("mov.b32 {", low, ", ", high, "}, ", words[i]);
        chunk[2 * i] = Widen(type, low);
        chunk[2 * i + 1] = Widen(type, high);
      }
    }
    return chunk;
  }

  Chunk Load(int tensor) {
    const PtxForm::Tensor& form = form_.tensors[tensor];
    if (form.rank == 1 && form.innermost == PtxForm::kZero) return LoadAlong(tensor);
    Chunk chunk;
    for (Float& each : chunk) each = Float(code->Register('f'));
    const auto set = [&](int i, const Float& x) {
      code->Do("mov.f32 ", chunk[i].name, ", ", x.name);
    };
    code->If(
        RunsAlong(tensor),
        [&] {
          const Chunk along = LoadAlong(tensor);
          for (int i = 0; i < kWidth; ++i) set(i, along[i]);
        },
        [&] {
          for (int i = 0; i < kWidth; ++i) set(i, LoadOne(tensor, i));
        });
    return chunk;
  }

  void Store(const Chunk& chunk) {
    const int tensor = form_.load_count;
    const ElementType type = form_.tensors[tensor].type;
    const bool floats = type == ElementType::kFloat;
    Operand elements[kWidth];
    for (int i = 0; i < kWidth; ++i)
      elements[i] = floats ? Apply("mov", chunk[i]).name : Narrow(type, chunk[i]);
    const auto store = [&](const Operand& condition, const Operand& index, int i) {
      const Operand address = Address(tensor, index);
      code->Do("@", condition, " st.global.b", floats ? 32 : 16, " [", address, "], ", elements[i]);
    };
    const Operand has_any = IsValid(0);
    code->Do("@!", has_any, " ret");
    if (form_.one_per_row) return store(code->Compute('p', "setp.eq.u32", column_, 0), own_row_, 0);
    const auto along = [&] {
      const Operand address = Address(tensor, first_);
      for (int first = 0; first < kWidth; first += floats ? 4 : 8) {
        Operand words[4];
        for (int i = 0; i < 4; ++i) {
          words[i] =
              floats ? elements[first + i]
                     : Bitwise("mov", StrCat("{", elements[2 * i], ", ", elements[2 * i + 1], "}"));
        }
        code->Do("st.global.v4.b32 [", address, "+", 4 * first, "], {", absl::StrJoin(words, ", "),
                 "}");
      }
    };
    const Operand runs_along = RunsAlong(tensor);
    code->If(code->Compute('p', "and.pred", runs_along, IsValid(kWidth - 1)), along, [&] {
      for (int i = 0; i < kWidth; ++i) store(IsValid(i), Index(i), i);
    });
  }

  Chunk Run(Opcode opcode, Chunk a, const Chunk& b, int step) {
    if (opcode == Opcode::kRowSum || opcode == Opcode::kRowMax) {
      a.fill(Reduce(opcode == Opcode::kRowSum ? Opcode::kAdd : Opcode::kMax, a, step));
      return a;
    }
    for (int i = 0; i < kWidth; ++i) {
      const ElementType narrow =
          opcode == Opcode::kToHalf ? ElementType::kHalf : ElementType::kBfloat16;
      const bool rounds = opcode == Opcode::kToHalf || opcode == Opcode::kToBfloat16;
      a[i] = rounds ? Widen(narrow, Narrow(narrow, a[i])) : formulas::Evaluate(opcode, a[i], b[i]);
    }
    return a;
  }

  // Within each group of that many neighbours in a warp, each gets the result for all.
  static Float Exchange(Opcode combine, Float own, const Operand& count) {
    for (std::uint32_t distance = kWarp / 2; distance; distance /= 2) {
      const Float other(
          code->Compute('f', "shfl.sync.bfly.b32", own.name, distance, kWarp - 1, -1));
      const Operand is_near = code->Compute('p', "setp.gt.u32", count, distance);
      own = Select(is_near, formulas::Evaluate(combine, own, other), own);
    }
    return own;
  }

  Float Reduce(Opcode combine, const Chunk& chunk, int step) {
    const Float neutral = combine == Opcode::kAdd ? 0 : -formulas::kInfinity;
    Float own = Select(IsValid(0), chunk[0], neutral);
    for (int i = 1; i < kWidth; ++i)
      own = formulas::Evaluate(combine, own, Select(IsValid(i), chunk[i], neutral));
    const Float of_warp = Exchange(combine, own, lanes_), result(code->Register('f'));
    code->Do("mov.f32 ", result.name, ", ", of_warp.name);

    const std::string of_warps = StrCat("of_warps", step);
    code->Do(".shared .f32 ", of_warps, "[", PtxArguments::kMaxThreads / kWarp, "]");
    const auto across_warps = [&] {
      const Operand start = Integer("mov", of_warps), warp = Integer("div", thread_, kWarp);
      const Operand place = Integer("mad.lo", warp, 4, start);
      code->Do("st.shared.f32 [", place, "], ", of_warp.name);
      code->Do("bar.sync 0");
      // Neighbours take the row's warps in turn.
      const Operand warps = Integer("div", lanes_, kWarp), last = Integer("sub", warps, 1);
      const Operand taken =
          Bitwise("xor", Bitwise("or", warp, last), Bitwise("and", thread_, last));
      const Float part(code->Compute('f', "ld.shared.f32",
                                     StrCat("[", Integer("mad.lo", taken, 4, start), "]")));
      const Float whole = Exchange(combine, part, warps);
      code->Do("mov.f32 ", result.name, ", ", whole.name);
    };
    code->If(code->Compute('p', "setp.gt.u32", lanes_, kWarp), across_warps, [] {});
    return result;
  }

  const PtxForm& form_;
  const PtxArguments arguments_{FusedKernel{}};  // Only the places of its fields matter.
  Operand thread_, lanes_, own_row_, column_;
  Operand first_,
      left_;  // The index of the thread's first element, and how many it has from there.
};

}  // namespace ptx

std::string WritePtx(const PtxForm& form) { return ptx::Writer(form).Write(); }

}  // namespace tflibs::engine
