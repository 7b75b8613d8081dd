// What the engine knows of a tensor: its type, its shape, and the memory that holds it.
#ifndef TFLIBS_RUNTIME_IR_TENSOR_H_
#define TFLIBS_RUNTIME_IR_TENSOR_H_

#include <algorithm>
#include <memory>
#include <vector>

#include "check.h"
#include "element_type.h"
#include "size.h"

namespace tflibs::engine {

using Integers = std::vector<int64_t>;

constexpr int64_t CeilDiv(int64_t count, int64_t each) { return (count + each - 1) / each; }
constexpr int64_t RoundUp(int64_t count, int64_t each) { return CeilDiv(count, each) * each; }

class Shape {
 public:
  // A dimension that depends on data. Only an output that nothing reads can have one in a plan.
  static constexpr int64_t kUnknown = -1;

  Shape() = default;
  Shape(std::initializer_list<Size> dimensions) : dimensions_(dimensions) {}
  explicit Shape(Sizes dimensions) : dimensions_(std::move(dimensions)) {}

  int rank() const { return dimensions_.size(); }
  const Sizes& dimensions() const { return dimensions_; }
  Sizes& dimensions() { return dimensions_; }
  bool is_known() const { return std::none_of(dimensions_.begin(), dimensions_.end(), IsUnknown); }
  void Append(Size dimension) { dimensions_.push_back(dimension); }
  bool operator==(const Shape& other) const { return dimensions_ == other.dimensions_; }
  bool operator!=(const Shape& other) const { return !(*this == other); }

  // The rest is for known dimensions.

  Size operator[](int axis) const {
    TFLIBS_CHECK(axis >= 0 && axis < rank() && !IsUnknown(dimensions_[axis]));
    return dimensions_[axis];
  }

  Size elements() const {
    Size count = 1;
    for (int axis = 0; axis < rank(); ++axis) count *= (*this)[axis];
    return count;
  }

  // In elements. Every tensor is dense, with its last axis innermost.
  Sizes strides() const {
    Sizes strides(rank(), 1);
    for (int axis = rank() - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * (*this)[axis];
    return strides;
  }

 private:
  // No open one ever is.
  static bool IsUnknown(Size dimension) { return dimension.sample() == kUnknown; }

  Sizes dimensions_;
};

struct TensorInfo {
  ElementType type = ElementType::kOpaque;
  Shape shape;

  size_t bytes() const { return shape.elements() * InfoOf(type).bytes; }
};

// A tensor's memory. It belongs to the framework, which derives from this to keep it alive.
struct Storage {
  // Each starts at a multiple of this, and TensorFlow's kernels expect that of their inputs.
  static constexpr size_t kAlignment = 64;

  virtual ~Storage() = default;

  char* host = nullptr;  // Null if only a device can read it.
  size_t bytes = 0;
  bool is_shared = false;  // Whether all plans have this constant, as they have a weight.
};

// In bytes. Each run computes a larger constant again, unless all plans share it.
constexpr size_t kMaxOwnConstant = 32 << 10;

using Buffer = std::shared_ptr<const Storage>;

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_IR_TENSOR_H_
