// Precompiled, and read before every TensorFlow file of a lean build. It holds the headers that
// most files need, and replaces the registration macros with ones that skip what is not wanted.
//
// A unit that registers ops or kernels defines `tflibs::kWanted` and TFLIBS_RECORD after this
// header (see selection.bzl), so one precompiled header serves every selection.
#ifndef TFLIBS_LEAN_PRELUDE_H_
#define TFLIBS_LEAN_PRELUDE_H_

// TensorFlow's files define these before they include Eigen, which is too late here.
#define EIGEN_USE_THREADS
#if GOOGLE_CUDA
#define EIGEN_USE_GPU
#endif

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/function.h"
#include "tensorflow/core/framework/op.h"
#include "tensorflow/core/framework/op_kernel.h"
#include "tensorflow/core/framework/register_types.h"
#include "tensorflow/core/framework/resource_mgr.h"
#include "tensorflow/core/graph/graph.h"
#include "third_party/eigen3/unsupported/Eigen/CXX11/Tensor"

namespace tflibs {

#if GOOGLE_CUDA
constexpr bool kHasGpu = true;
#else
constexpr bool kHasGpu = false;
#endif

// One bit for each tensorflow::DataType.
using TypeSet = std::uint64_t;

constexpr TypeSet Types(std::initializer_list<tensorflow::DataType> types) {
  TypeSet set = 0;
  for (tensorflow::DataType type : types) set |= TypeSet{1} << (type % 100);  // 100 up: references.
  return set;
}

// An op (attr is empty) or the types that one of its attributes takes. The op "*" is every op.
struct Want {
  std::string_view op;
  std::string_view attr;
  TypeSet types;
};

// What an object file registers, as the survey reads it from the section .tflibs.
struct Record {
  char kind;  // 'O' for an op, 'K' for a kernel, 'X' for a kernel of a device that is absent.
  char op[95];
  struct Constraint {
    char attr[24];
    TypeSet types;
  } constraints[8];
};

// Follows the chain of calls in REGISTER_KERNEL_BUILDER at compile time.
class Name {
 public:
  constexpr explicit Name(const char* op) { Copy(op, record_.op); }

  template <class T>
  constexpr Name TypeConstraint(const char* attr) const {
    return TypeConstraint(attr, {tensorflow::DataTypeToEnum<T>::value});
  }
  constexpr Name TypeConstraint(const char* attr, tensorflow::DataType type) const {
    return TypeConstraint(attr, {type});
  }
  constexpr Name TypeConstraint(const char* attr,
                                std::initializer_list<tensorflow::DataType> types) const {
    Name next = *this;
    Record::Constraint& constraint = next.record_.constraints[next.constraint_count_++];
    Copy(attr, constraint.attr);
    constraint.types = Types(types);
    return next;
  }

#define TFLIBS_IGNORE(method)                   \
  template <class... Explicit, class... Args>   \
  constexpr Name method(const Args&...) const { \
    return *this;                               \
  }
  TFLIBS_IGNORE(AttrConstraint)
  TFLIBS_IGNORE(Device)
  TFLIBS_IGNORE(HostMemory)
  TFLIBS_IGNORE(Label)
  TFLIBS_IGNORE(Priority)
#undef TFLIBS_IGNORE

  constexpr Record AsOp() const { return As('O'); }

  // The device's name is no constant expression, so it is read from the chain's text.
  constexpr Record AsKernel(std::string_view chain) const {
    const bool elsewhere = (!kHasGpu && chain.find("DEVICE_GPU") != chain.npos) ||
                           chain.find("DEVICE_TPU") != chain.npos;
    return As(elsewhere ? 'X' : 'K');
  }

 private:
  static constexpr void Copy(const char* from, char* to) {
    while (*from) *to++ = *from++;
  }
  constexpr Record As(char kind) const {
    Record record = record_;
    record.kind = kind;
    return record;
  }

  Record record_{};
  int constraint_count_ = 0;
};

template <std::size_t N>
constexpr bool IsWanted(const Record& record, const Want (&wanted)[N]) {
  bool named = false;
  for (const Want& want : wanted) {
    if (want.op != "*" && want.op != record.op) continue;
    named = true;
    for (const Record::Constraint& constraint : record.constraints) {
      if (constraint.types && want.attr == constraint.attr && !(want.types & constraint.types)) {
        return false;
      }
    }
  }
  return named && record.kind != 'X';
}

template <class Kernel>
tensorflow::OpKernel* Create(tensorflow::OpKernelConstruction* context) {
  return new Kernel(context);
}

// An unwanted kernel's class is only named, so the compiler never instantiates it.
template <bool wanted, class Kernel, class MakeDef>
constexpr bool RegisterKernel(const char* class_name, MakeDef make_def) {
  if constexpr (wanted) {
    using Registrar = std::enable_if_t<wanted, tensorflow::kernel_factory::OpKernelRegistrar>;
    Registrar(make_def(), class_name, &Create<Kernel>);
  }
  return wanted;
}

}  // namespace tflibs

// A platform's own prelude may declare more for each registration.
#ifndef TFLIBS_NOTE
#define TFLIBS_NOTE(record)
#endif

#define TFLIBS_KERNEL(id, builder, ...)                                                   \
  static constexpr ::tflibs::Record tflibs_kernel_##id TFLIBS_RECORD =                    \
      ::tflibs::builder.AsKernel(#builder);                                               \
  TFLIBS_NOTE(tflibs_kernel_##id)                                                         \
  static const bool tflibs_registered_##id =                                              \
      ::tflibs::RegisterKernel<::tflibs::IsWanted(tflibs_kernel_##id, ::tflibs::kWanted), \
                               __VA_ARGS__>(                                              \
          #__VA_ARGS__, [] { return ::tensorflow::register_kernel::builder.Build(); });

#undef REGISTER_KERNEL_BUILDER_IMPL
#define REGISTER_KERNEL_BUILDER_IMPL(builder, is_system, ...) \
  TF_NEW_ID_FOR_INIT(TFLIBS_KERNEL, builder, __VA_ARGS__)

#undef REGISTER_OP_IMPL
#define REGISTER_OP_IMPL(id, name, is_system)                                                   \
  static constexpr ::tflibs::Record tflibs_op_##id TFLIBS_RECORD = ::tflibs::Name(name).AsOp(); \
  TFLIBS_NOTE(tflibs_op_##id)                                                                   \
  static const ::tensorflow::InitOnStartupMarker tflibs_defined_##id =                          \
      TF_INIT_ON_STARTUP_IF(::tflibs::IsWanted(tflibs_op_##id, ::tflibs::kWanted))              \
      << ::tensorflow::register_op::OpDefBuilderWrapper(name)

#endif  // TFLIBS_LEAN_PRELUDE_H_
