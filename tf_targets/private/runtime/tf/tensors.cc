#include "tensors.h"

namespace tflibs::tf {
namespace {

static_assert(engine::Storage::kAlignment == tensorflow::Allocator::kAllocatorAlignment);

class BorrowedBuffer : public tensorflow::TensorBuffer {
 public:
  BorrowedBuffer(void* data, size_t size) : TensorBuffer(data), size_(size) {}
  size_t size() const override { return size_; }
  TensorBuffer* root_buffer() override { return this; }
  void FillAllocationDescription(tensorflow::AllocationDescription*) const override {}
  bool OwnsMemory() const override { return false; }

 private:
  const size_t size_;
};

// It starts a block from malloc, in which its elements follow. TensorFlow's allocator would call
// posix_memalign, which is slower. With that, glibc often cannot use a freed block for the next
// tensor of the same size, and so holds several times the memory.
class MallocBuffer : public BorrowedBuffer {
 public:
  static MallocBuffer* Make(size_t size) {
    size_t room = size + engine::Storage::kAlignment;
    void* const block = std::malloc(sizeof(MallocBuffer) + room);
    if (!block) return nullptr;
    void* data = static_cast<MallocBuffer*>(block) + 1;
    return ::new (block)
        MallocBuffer(std::align(engine::Storage::kAlignment, size, data, room), size);
  }
  static void operator delete(void* block) { std::free(block); }

  bool OwnsMemory() const override { return true; }

 private:
  using BorrowedBuffer::BorrowedBuffer;
};

// For each row of the engine's table, found by its name.
const auto& DataTypes() {
  static const auto types = [] {
    std::array<tensorflow::DataType, std::size(engine::kElementTypes)> found{};
    for (size_t i = 0; i < found.size(); ++i)
      tensorflow::DataTypeFromString(engine::kElementTypes[i].name, &found[i]);
    return found;
  }();
  return types;
}

}  // namespace

Status MoveTensor(const Placement& placement, bool to_host, DeviceTensor* value) {
  const bool was_on_host = std::exchange(value->on_host, to_host);
  tensorflow::DeviceContext* const context = placement.device_context;
  if (was_on_host == to_host || !context) return OkStatus();
  tensorflow::AllocatorAttributes attributes;
  attributes.set_on_host(to_host);
  attributes.set_gpu_compatible(to_host);
  const Tensor from = value->tensor;
  Tensor* to = &value->tensor;
  TF_RETURN_IF_ERROR(placement.outer->allocate_temp(from.dtype(), from.shape(), to, attributes));
  return to_host ? context->CopyDeviceTensorToCPUSync(&from, "", placement.device, to)
                 : context->CopyCPUTensorToDeviceSync(&from, placement.device, to);
}

TensorStorage::TensorStorage(const Placement& placement, DeviceTensor tensor)
    : value(std::move(tensor)) {
  bytes = value.tensor.NumElements() * tensorflow::DataTypeSize(value.tensor.dtype());
  if (placement.device_context && !value.on_host) return;
  on_host = &value.tensor;
  host = static_cast<char*>(on_host->data());
}

Status TensorStorage::KeepCopyOnHost(const Placement& placement) {
  if (on_host) return OkStatus();
  TF_RETURN_IF_ERROR(MoveTensor(placement, true, &(copy_ = value)));
  on_host = &copy_.tensor;
  host = static_cast<char*>(on_host->data());
  return OkStatus();
}

engine::ElementType ToElementType(tensorflow::DataType type) {
  const auto found = absl::c_find(DataTypes(), type);
  return found == DataTypes().end() ? engine::ElementType::kOpaque
                                    : engine::ElementType(found - DataTypes().begin());
}

tensorflow::DataType ToDataType(engine::ElementType type) {
  return DataTypes()[static_cast<int>(type)];
}

engine::TensorInfo InfoOf(const Tensor& tensor) {
  const auto sizes = tensor.shape().dim_sizes();
  return {ToElementType(tensor.dtype()), engine::Shape(engine::Sizes(sizes.begin(), sizes.end()))};
}

tensorflow::TensorShape ToTensorShape(const engine::Shape& shape) {
  const engine::Sizes& sizes = shape.dimensions();
  return tensorflow::TensorShape(absl::InlinedVector<int64_t, 6>(sizes.begin(), sizes.end()));
}

bool HasShape(const Tensor& tensor, const engine::Shape& shape) {
  bool same = tensor.dims() == shape.rank();
  for (int axis = 0; same && axis < shape.rank(); ++axis)
    same = tensor.dim_size(axis) == int64_t{shape[axis]};
  return same;
}

void Reshape(const tensorflow::TensorShape& shape, Tensor* tensor) {
  TFLIBS_CHECK(tensor->CopyFrom(Tensor(*tensor), shape));
}

DeviceTensor ToTensor(const engine::Buffer& buffer, const engine::TensorInfo& info, size_t offset) {
  DeviceTensor value = TensorStorage::Of(buffer).value;
  Tensor& tensor = value.tensor;
  if (HasShape(tensor, info.shape)) return value;
  if (const int64_t count = info.shape.elements(); count != tensor.NumElements()) {
    const int64_t start = offset / engine::InfoOf(info.type).bytes;
    Reshape({tensor.NumElements()}, &tensor);
    tensor = tensor.Slice(start, start + count);
  }
  Reshape(ToTensorShape(info.shape), &tensor);
  return value;
}

std::optional<Tensor> AllocateOnHost(const engine::TensorInfo& info) {
  const tensorflow::core::RefCountPtr<MallocBuffer> buffer(MallocBuffer::Make(info.bytes()));
  if (!buffer) return std::nullopt;
  return Tensor(ToDataType(info.type), ToTensorShape(info.shape), buffer.get());
}

Tensor BorrowTensor(const engine::TensorInfo& info, void* data) {
  const tensorflow::core::RefCountPtr<BorrowedBuffer> buffer(
      new BorrowedBuffer(data, info.bytes()));
  return Tensor(ToDataType(info.type), ToTensorShape(info.shape), buffer.get());
}

}  // namespace tflibs::tf
