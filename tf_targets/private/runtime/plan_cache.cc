#include "plan_cache.h"

namespace tflibs::engine {
namespace {

// A server's callers could send new shapes without end.
constexpr size_t kMaxEntries = 4096;
constexpr int64_t kMaxPause = 1024;

}  // namespace

Compiled PlanCache::Find(const std::string& key, std::unique_lock<std::mutex>& lock,
                         const std::function<Compiled()>& compile) {
  if (++runs_ <= 0) return {nullptr, kChangingVariables};
  if (entries_.size() >= kMaxEntries) {
    for (auto each = entries_.begin(); each != entries_.end();) {
      const CacheEntry& entry = each->second;
      const bool stays = entry.is_compiling || (entry.compiled && entry.compiled->plan);
      each = stays ? std::next(each) : entries_.erase(each);
    }
  }
  CacheEntry& entry = entries_[key];
  entry.last_run = runs_;
  if (entry.compiled) return *entry.compiled;
  if (entry.is_compiling) return {nullptr, kBeingMade};
  if (++entry.runs <= policy_.runs_before_plan || runs_ <= policy_.runs_before_first_plan)
    return {nullptr, kNewShapes};
  if (!MakeRoom(&entry)) return {nullptr, kTooManyShapes};

  entry.is_compiling = true;
  ++compiling_;
  const int64_t changes = changes_;
  lock.unlock();
  const Compiled compiled = compile();
  lock.lock();
  // Its weights were right when its run began, but are not for later ones. The entry is gone too.
  if (changes != changes_) return compiled;
  entry.is_compiling = false;
  --compiling_;
  if (!compiled.may_retry) entry.compiled = compiled;
  if (compiled.plan) with_plans_.push_back(&entry);
  return compiled;
}

// If more shapes take turns than there are places, none should push another out.
bool PlanCache::MakeRoom(CacheEntry* entry) {
  if (with_plans_.size() + compiling_ < policy_.max_plans) return true;
  if (with_plans_.empty()) return false;
  const auto oldest = std::min_element(with_plans_.begin(), with_plans_.end(),
                                       [](auto* a, auto* b) { return a->last_run < b->last_run; });
  if (entry->waiting_since < (*oldest)->last_run) {
    entry->waiting_since = runs_;
    entry->waited_runs = 0;
  }
  if (++entry->waited_runs < policy_.runs_before_eviction) return false;
  **oldest = {};
  with_plans_.erase(oldest);
  return true;
}

void PlanCache::Invalidate() {
  pause_ = runs_ < policy_.runs_to_repay ? std::min(2 * pause_ + 1, kMaxPause) : 0;
  runs_ = -pause_;
  ++changes_;
  compiling_ = 0;
  with_plans_.clear();
  entries_.clear();
}

}  // namespace tflibs::engine
