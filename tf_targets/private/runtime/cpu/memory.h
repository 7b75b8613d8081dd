// The memory that the engine takes beside TensorFlow's tensors.
#ifndef TFLIBS_RUNTIME_CPU_MEMORY_H_
#define TFLIBS_RUNTIME_CPU_MEMORY_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

namespace tflibs::cpu {

// The bytes that a session's buffers may have together.
class Budget {
 public:
  explicit Budget(size_t bytes) : left_(bytes) {}

  bool Take(size_t bytes) {
    for (size_t left = left_; left >= bytes;) {
      if (left_.compare_exchange_weak(left, left - bytes)) return true;
    }
    return false;
  }
  void Return(size_t bytes) { left_ += bytes; }

 private:
  std::atomic<size_t> left_;
};

// Memory that is aligned for any vector.
class Buffer {
 public:
  explicit Buffer(Budget* budget) : budget_(budget) {}
  Buffer(const Buffer&) = delete;
  ~Buffer() { Free(); }

  // Has room for `count` floats, and a vector more. What it held is lost if it has to grow. Gives
  // null if the budget or the system has too little.
  float* Reserve(size_t count) {
    const size_t bytes = (count + 16) * sizeof(float);
    if (bytes <= bytes_) return data_;
    Free();
    if (!budget_->Take(bytes)) return nullptr;
    bytes_ = bytes;
    data_ = static_cast<float*>(operator new(bytes, kCacheLine, std::nothrow));
    if (!data_) Free();
    return data_;
  }
  float* data() const { return data_; }

  void Free() {
    if (!bytes_) return;
    operator delete(data_, kCacheLine);
    budget_->Return(bytes_);
    data_ = nullptr;
    bytes_ = 0;
  }

 private:
  static constexpr std::align_val_t kCacheLine{64};

  Budget* const budget_;
  float* data_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_MEMORY_H_
