// What the engine did on one device of a session. ../api/counts.h explains each name.
#ifndef TFLIBS_RUNTIME_TF_COUNTS_H_
#define TFLIBS_RUNTIME_TF_COUNTS_H_

#include <atomic>
#include <map>

#include "session_resource.h"

namespace tflibs::tf {

inline constexpr char kOpsTaken[] = "ops taken", kOpsLeft[] = "ops left", kPlans[] = "plans",
                      kCompilations[] = "compilations", kRunsByPlan[] = "runs by plan",
                      kRunsOpByOp[] = "runs op by op";

class Counts {
 public:
  using Count = std::atomic<int64_t>;
  using Key = std::pair<std::string, std::string>;

  static std::shared_ptr<Counts> In(tensorflow::ResourceMgr* resources);

  // It lives as long as this does.
  Count& Of(absl::string_view name, absl::string_view reason = "");
  void AddTo(std::map<Key, int64_t>* sums) const;

 private:
  mutable tensorflow::mutex mutex_;
  std::map<Key, Count> counts_;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_COUNTS_H_
