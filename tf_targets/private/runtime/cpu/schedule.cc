#include "schedule.h"

#include <cstring>
#include <map>

namespace tflibs::cpu {
namespace {

constexpr size_t kAlignment = tensorflow::Allocator::kAllocatorAlignment;
constexpr char kNoMemory[] = "no memory for its tensors";

class Borrowed : public tensorflow::TensorBuffer {
 public:
  Borrowed(void* data, size_t size) : TensorBuffer(data), size_(size) {}
  size_t size() const override { return size_; }
  TensorBuffer* root_buffer() override { return this; }
  void FillAllocationDescription(tensorflow::AllocationDescription*) const override {}
  bool OwnsMemory() const override { return false; }

 private:
  const size_t size_;
};

// Whether an output should keep a whole tensor alive, rather than be copied out of it.
bool IsWorthSharing(const Fact& output, size_t whole) {
  return BytesOf(output) >= std::max<size_t>(4096, whole / 2);
}

}  // namespace

Tensor View(const Fact& fact, void* data) {
  const tensorflow::core::RefCountPtr<Borrowed> buffer(new Borrowed(data, BytesOf(fact)));
  return Tensor(fact.type, fact.shape, buffer.get());
}

Schedule::Schedule(const Trace& trace, int inputs)
    : trace_(&trace), addresses_(trace.facts.size()) {
  for (int input = 0; input < inputs; ++input) {
    addresses_[input].block = input;
    blocks_.emplace_back().input = input;
  }
}

Address Schedule::Locate(int value) {
  if (value >= addresses_.size()) addresses_.resize(value + 1);
  Address& address = addresses_[value];
  if (address.block >= 0) return address;
  if (!trace_->facts[value].constant) return address = Workspace(BytesOf(trace_->facts[value]));
  address.block = blocks_.size();
  blocks_.emplace_back().constant = trace_->values[value].tensor;
  return address;
}

Address Schedule::Read(int value) {
  const Address address = Locate(value);
  blocks_[address.block].last = actions_.size();
  return address;
}

Address Schedule::Write(int value) { return Read(value); }

Address Schedule::Workspace(size_t bytes) {
  blocks_.push_back(
      {size_t(RoundUp(bytes + 16, kAlignment)), actions_.size(), actions_.size(), bytes});
  return {int(blocks_.size() - 1)};
}

Address Schedule::Adopt(int value) {
  const Address address = Write(value);
  blocks_[address.block].bytes = 0;
  blocks_[address.block].is_tensor = true;
  return address;
}

void Schedule::MayOverwrite(Address written, int value) {
  const Address address = Locate(value);
  if (!address.offset && blocks_[address.block].bytes == blocks_[written.block].bytes)
    blocks_[written.block].may_overwrite.push_back(address.block);
}

Address Schedule::ReadWithMargin(int value) {
  const Address from = Read(value);
  if (blocks_[from.block].bytes) {
    blocks_[from.block].needed += 16;
    return from;
  }
  const size_t bytes = BytesOf(trace_->facts[value]);
  const Address to = addresses_[value] = Workspace(bytes + 16);
  Add([=](const Frame& frame) {
    return std::memcpy(frame.At(to), frame.At(from), bytes) != nullptr;
  });
  return Read(value);
}

bool Schedule::Alias(int value, int other, size_t offset) {
  if (offset % kAlignment) return false;
  const Address whole = Locate(other);
  if (value >= addresses_.size()) addresses_.resize(value + 1);
  addresses_[value] = {whole.block, whole.offset + offset};
  return true;
}

void Schedule::Finish() {
  for (int value : trace_->outputs) outputs_.emplace_back(trace_->facts[value], Read(value));
  // A large output is written straight into the tensor that the caller gets.
  for (size_t i = 0; i < outputs_.size(); ++i) {
    Block& block = blocks_[outputs_[i].second.block];
    if (!block.bytes || !IsWorthSharing(outputs_[i].first, block.needed)) continue;
    block.bytes = 0;
    block.is_tensor = true;
    allocated_.emplace_back(block.first, i);
  }
  for (size_t i = 0; i < blocks_.size(); ++i) {
    if (blocks_[i].is_tensor) freed_.emplace_back(blocks_[i].last, i);
  }
  absl::c_sort(allocated_);
  absl::c_sort(freed_);
  PlaceBlocks();
  trace_ = nullptr;
  addresses_ = {};
}

// Each takes the lowest place that is free, which keeps the arena small and so in the caches.
void Schedule::PlaceBlocks() {
  std::map<size_t, size_t> gaps{{0, SIZE_MAX}};  // From their starts to their ends.
  std::multimap<size_t, int> by_last_use;
  std::vector<bool> overwritten(blocks_.size());
  for (size_t index = 0; index < blocks_.size(); ++index) {
    Block& block = blocks_[index];
    if (!block.bytes) continue;
    for (auto dead = by_last_use.begin(); dead != by_last_use.end() && dead->first < block.first;
         dead = by_last_use.erase(dead)) {
      if (overwritten[dead->second]) continue;
      const Block& freed = blocks_[dead->second];
      auto gap = gaps.emplace(freed.offset, freed.offset + freed.bytes).first;
      if (gap != gaps.begin() && std::prev(gap)->second == gap->first) --gap;
      for (auto next = std::next(gap); next != gaps.end() && next->first == gap->second;
           next = gaps.erase(next)) {
        gap->second = next->second;
      }
    }
    by_last_use.emplace(block.last, index);

    const auto input = std::find_if(block.may_overwrite.begin(), block.may_overwrite.end(),
                                    [&](int each) { return blocks_[each].last == block.first; });
    if (input != block.may_overwrite.end()) {
      overwritten[*input] = true;
      block.offset = blocks_[*input].offset;
      continue;
    }
    const auto [start, end] = *std::find_if(gaps.begin(), gaps.end(), [&](const auto& gap) {
      return gap.second - gap.first >= block.bytes;
    });
    gaps.erase(block.offset = start);
    if (start + block.bytes < end) gaps[start + block.bytes] = end;
    arena_bytes_ = std::max(arena_bytes_, start + block.bytes);
  }
}

const char* Schedule::Run(const Place& place, Team& team, Buffer* arena) const {
  char* const base = reinterpret_cast<char*>(arena->Reserve(arena_bytes_ / sizeof(float)));
  if (!base) return kNoMemory;
  absl::InlinedVector<char*, 64> blocks(blocks_.size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    const Block& block = blocks_[i];
    const Tensor& tensor = block.input < 0 ? block.constant : place.outer->input(block.input);
    blocks[i] = block.bytes ? base + block.offset : static_cast<char*>(tensor.data());
  }
  Tensors tensors;
  const Frame frame{blocks.data(), &tensors, place, team};
  auto allocated = allocated_.begin(), freed = freed_.begin();
  for (size_t index = 0; index < actions_.size(); ++index) {
    for (; allocated != allocated_.end() && allocated->first == index; ++allocated) {
      const auto& [fact, address] = outputs_[allocated->second];
      const int64_t count = blocks_[address.block].needed / tensorflow::DataTypeSize(fact.type);
      Tensor whole;
      if (!place.outer->allocate_temp(fact.type, {count}, &whole).ok()) return kNoMemory;
      frame.Keep(address, std::move(whole));
    }
    const bool done = actions_[index](frame);
    if (team.RanOutOfMemory()) return kNoMemory;
    if (!done) return "an op fails, or meets a NaN or an infinity that only its own kernel defines";
    for (; freed != freed_.end() && freed->first == index; ++freed) tensors.erase(freed->second);
  }
  absl::InlinedVector<Tensor, 4> results(outputs_.size());
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const auto& [fact, address] = outputs_[i];
    const auto made = tensors.find(address.block);
    if (made != tensors.end() && IsWorthSharing(fact, made->second.TotalBytes())) {
      const int64_t start = address.offset / tensorflow::DataTypeSize(fact.type);
      Tensor flat;
      if (flat.CopyFrom(made->second, {made->second.NumElements()}) &&
          results[i].CopyFrom(flat.Slice(start, start + fact.shape.num_elements()), fact.shape)) {
        continue;
      }
    }
    if (!place.outer->allocate_temp(fact.type, fact.shape, &results[i]).ok()) return kNoMemory;
    std::copy_n(frame.At<char>(address), BytesOf(fact), static_cast<char*>(results[i].data()));
  }
  for (size_t i = 0; i < results.size(); ++i) place.outer->set_output(i, std::move(results[i]));
  return nullptr;
}

}  // namespace tflibs::cpu
