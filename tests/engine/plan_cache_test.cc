#include "tf_targets/private/runtime/plan_cache.h"

#include "testing.h"

namespace tflibs::engine::test {

// As a region has it.
struct LockedCache {
  explicit LockedCache(CachePolicy policy) : cache(policy) {}

  Compiled Find(const std::string& key, const std::function<Compiled()>& compile) {
    std::unique_lock lock(mutex, std::try_to_lock);
    return lock ? cache.Find(key, lock, compile) : Compiled{nullptr, "it would wait"};
  }
  void Invalidate() { cache.Invalidate(); }

  std::mutex mutex;
  PlanCache cache;
};

// Gives a letter for each run, whose key is a letter too: C if it compiles, p for a plan that it
// has, and a dot for none. In `keys`, ! stands for a variable's change, and the compile of x and y
// fails.
std::string Runs(CachePolicy policy, const std::string& keys) {
  Budget budget(0);
  LockedCache cache(policy);
  std::string outcomes;
  for (char key : keys) {
    char outcome = key == '!' ? '!' : 0;
    const auto compile = [&] {
      outcome = 'C';
      return key < 'x' ? Compiled{std::make_shared<Plan>(&budget)}
                       : Compiled{nullptr, "no", key == 'y'};
    };
    if (key == '!') cache.Invalidate();
    const Compiled found = outcome ? Compiled() : cache.Find({key}, compile);
    outcomes += outcome ? outcome : found.plan ? 'p' : '.';
  }
  return outcomes;
}

TEST(ShapesGetAPlanOnceTheyHaveRunOftenEnough) {
  EXPECT_EQ(Runs({8, 0, 1, 0}, "abab"), "CCpp");
  EXPECT_EQ(Runs({8, 1, 1, 0}, "ababab"), "..CCpp");
  EXPECT_EQ(Runs({8, 0, 1, 0, 1}, "ababc!aa"), ".CCpC!.C");
}

TEST(AFailureIsRememberedUnlessItMayPass) { EXPECT_EQ(Runs({8, 0, 1, 0}, "xxyy"), "C.CC"); }

TEST(ThePlanThatWasUsedLongestAgoGoes) { EXPECT_EQ(Runs({2, 0, 1, 0}, "abacab"), "CCpCpC"); }

TEST(ShapesThatTakeTurnsPushNoPlanOutButNewTrafficDoes) {
  EXPECT_EQ(Runs({2, 0, 3, 0}, "abcabcabcabc"), "CC.pp.pp.pp.");
  EXPECT_EQ(Runs({2, 0, 3, 0}, "abcacacac"), "CC.p.pCpp");
}

TEST(ThePauseDoublesWhilePlansDoNotPayAndEndsWhenOneHas) {
  EXPECT_EQ(Runs({8, 0, 1, 3}, "a!aa!aaaaaa!a"), "C!.C!...Cpp!C");
}

TEST(NoRunWaitsForAnothersPlanAndEachPlanHasAPlace) {
  Budget budget(0);
  LockedCache cache({3, 0, 2, 0});
  const auto compile = [&] { return Compiled{std::make_shared<Plan>(&budget)}; };
  const auto kept = cache.Find("kept", compile).plan;
  const Compiled slow = cache.Find("slow", [&] {
    EXPECT(cache.Find("kept", compile).plan == kept);
    EXPECT_EQ(cache.Find("slow", compile).failure, kBeingMade);
    EXPECT(cache.Find("other", compile).plan);
    EXPECT_EQ(cache.Find("one too many", compile).failure, kTooManyShapes);
    return compile();
  });
  EXPECT(cache.Find("slow", compile).plan == slow.plan);
}

TEST(APlanWhoseVariablesChangedWhileItWasMadeServesOnlyItsOwnRun) {
  Budget budget(0);
  LockedCache cache({1, 0, 1, 0});
  const auto compile = [&] { return Compiled{std::make_shared<Plan>(&budget)}; };
  const Compiled stale = cache.Find("a", [&] { return cache.Invalidate(), compile(); });
  const Compiled fresh = cache.Find("a", compile);
  EXPECT(stale.plan && fresh.plan && stale.plan != fresh.plan);
}

TEST(EndlessShapesDropNoPlan) {
  Budget budget(0);
  LockedCache cache({1, 1, 1, 0});
  int compiles = 0;
  const auto compile = [&] { return ++compiles, Compiled{std::make_shared<Plan>(&budget)}; };
  for (int i = 0; i < 10000; ++i) cache.Find(i < 2 ? "kept" : std::to_string(i), compile);
  EXPECT(cache.Find("kept", compile).plan);
  EXPECT_EQ(compiles, 1);
}

}  // namespace tflibs::engine::test
