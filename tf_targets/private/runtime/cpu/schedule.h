// A plan for the CPU: actions in order, on tensors that have fixed places in one arena.
#ifndef TFLIBS_RUNTIME_CPU_SCHEDULE_H_
#define TFLIBS_RUNTIME_CPU_SCHEDULE_H_

#include <functional>

#include "../plan.h"
#include "absl/container/flat_hash_map.h"
#include "team.h"

namespace tflibs::cpu {

// A place in a block of memory. A block is an input, a constant, part of the arena, or a tensor
// that a run makes.
struct Address {
  int block = -1;
  size_t offset = 0;
};

// By their blocks.
using Tensors = absl::flat_hash_map<int, Tensor>;

// One run of a schedule.
struct Frame {
  template <class T = float>
  T* At(Address address) const {
    return reinterpret_cast<T*>(blocks[address.block] + address.offset);
  }

  // For an address from `Schedule::Adopt`.
  void Keep(Address address, Tensor tensor) const {
    blocks[address.block] = static_cast<char*>(tensor.data());
    (*tensors)[address.block] = std::move(tensor);
  }

  char** blocks;
  Tensors* tensors;
  const Place& place;
  Team& team;
};

// If one fails, the region runs op by op, which gives TensorFlow's own result or error.
using Action = std::function<bool(const Frame&)>;

// A tensor over memory that is not its own, and that no kernel will therefore write.
Tensor View(const Fact& fact, void* data);

class Schedule {
 public:
  // The first `inputs` values of the trace are the region's. It is needed until `Finish`.
  Schedule(const Trace& trace, int inputs);

  // These say what the next action touches.
  Address Read(int value);
  Address Write(int value);
  Address Workspace(size_t bytes);
  // As `Write`, for a tensor that the action makes itself.
  Address Adopt(int value);
  // Lets what it writes take the place of a value, if nothing reads that later.
  void MayOverwrite(Address written, int value);
  void Add(Action action) { actions_.push_back(std::move(action)); }

  // As `Read`, from a place with 16 more bytes to read. That may add an action.
  Address ReadWithMargin(int value);

  // Makes `value` the part of another from `offset` on. Fails if that is not aligned as a tensor.
  bool Alias(int value, int other, size_t offset = 0);

  void Finish();
  size_t action_count() const { return actions_.size(); }

  // Sets the outputs of `place.outer` and gives null, or else gives the reason why it could not.
  const char* Run(const Place& place, Team& team, Buffer* arena) const;

 private:
  struct Block {
    size_t bytes = 0;  // In the arena. Others have none.
    size_t first = 0, last = 0;
    size_t needed = 0;  // The bytes that are read, with any margin.
    bool is_tensor = false;
    int input = -1;
    Tensor constant;
    std::vector<int> may_overwrite;
    size_t offset = 0;
  };

  Address Locate(int value);
  void PlaceBlocks();

  const Trace* trace_;
  std::vector<Address> addresses_;
  std::vector<Block> blocks_;
  std::vector<Action> actions_;
  std::vector<std::pair<Fact, Address>> outputs_;
  // By action: the outputs that are allocated before it, and the tensors that are freed after it.
  std::vector<std::pair<size_t, int>> allocated_, freed_;
  size_t arena_bytes_ = 0;
};

inline size_t BytesOf(const Fact& fact) {
  return fact.shape.num_elements() * tensorflow::DataTypeSize(fact.type);
}

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_SCHEDULE_H_
