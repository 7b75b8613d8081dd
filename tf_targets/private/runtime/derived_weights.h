// Weights in another form, such as another type. All of a back end's graphs share one copy of each.
#ifndef TFLIBS_RUNTIME_DERIVED_WEIGHTS_H_
#define TFLIBS_RUNTIME_DERIVED_WEIGHTS_H_

#include <functional>
#include <mutex>

#include "budget.h"
#include "ir/graph.h"

namespace tflibs::engine {

class DerivedWeights {
 public:
  // The sources and the type tell all forms apart. It gives null if the budget has too little, or
  // if `compute` does.
  Buffer Find(const std::vector<Value>& sources, const TensorInfo& form, Budget* budget,
              const std::function<Buffer()>& compute) {
    const auto copy = std::make_shared<Copy>(budget);
    Key key{form.type, {}};
    for (const Value& source : sources)
      key.second.push_back(copy->sources.emplace_back(source.constant).get());
    const std::lock_guard lock(mutex_);
    for (auto each = known_.begin(); each != known_.end();)
      each = each->second.expired() ? known_.erase(each) : std::next(each);
    if (Buffer known = known_[key].lock()) return known;
    if (!copy->memory.Grow(form.bytes()) || !(copy->result = compute())) return nullptr;
    // Nothing else has it yet.
    const_cast<Storage&>(*copy->result).is_shared = true;
    const Buffer made(copy, copy->result.get());
    known_[key] = made;
    return made;
  }

 private:
  using Key = std::pair<ElementType, std::vector<const Storage*>>;

  struct Copy {
    explicit Copy(Budget* budget) : memory(budget) {}

    Reservation memory;
    std::vector<Buffer> sources;  // While they are held, no others have their addresses.
    Buffer result;
  };

  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const Storage>> known_;  // The graphs and the plans own them.
};

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_DERIVED_WEIGHTS_H_
