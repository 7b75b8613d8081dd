// What the engine did on one device of a session. api/counts.h explains each name.
#ifndef TFLIBS_RUNTIME_COUNTS_H_
#define TFLIBS_RUNTIME_COUNTS_H_

#include <atomic>
#include <map>

#include "session_resource.h"

namespace tflibs {

inline constexpr char kOpsTaken[] = "ops taken", kOpsLeft[] = "ops left", kPlans[] = "plans",
                      kRunsByPlan[] = "runs by plan", kRunsOpByOp[] = "runs op by op";
inline constexpr char kNewShapes[] = "its shapes are new",
                      kChangingVariables[] = "its variables change often";

class Counts : public tensorflow::ResourceBase {
 public:
  using Count = std::atomic<int64_t>;
  using Key = std::pair<std::string, std::string>;

  static tensorflow::core::RefCountPtr<Counts> In(tensorflow::ResourceMgr* resources);

  // It lives as long as this does.
  Count& Of(absl::string_view name, absl::string_view reason = "");
  void AddTo(std::map<Key, int64_t>* sums) const;

  std::string DebugString() const override { return "the engine's counts"; }

 private:
  mutable tensorflow::mutex mutex_;
  std::map<Key, Count> counts_;
};

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_COUNTS_H_
