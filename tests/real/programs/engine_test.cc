// Runs seeded random networks with the CPU's engine and without it, and compares: engine_test FIRST
// END
#include <cstdio>
#include <thread>

#include "random_network.h"
#include "tensorflow/c/c_api_internal.h"
#include "tensorflow/core/protobuf/rewriter_config.pb.h"
#include "tensorflow/core/public/session.h"
#include "tflibs/counts.h"

namespace {

using Feeds = std::vector<std::pair<std::string, Tensor>>;

class Comparison {
 public:
  explicit Comparison(int seed) : seed_(seed), network_(seed) {
    for (int side : {0, 1}) {
      SessionOptions options;
      (*options.config.mutable_device_count())["GPU"] = 0;
      RewriterConfig& config = *options.config.mutable_graph_options()->mutable_rewrite_options();
      if (!side) config.set_remapping(RewriterConfig::OFF);
      // Every other large network may use Winograd's algorithm.
      auto& engine = *config.add_custom_optimizers();
      engine.set_name("tflibs");
      (*engine.mutable_parameter_map())["precision"].set_s(seed % 16 == 7 ? "fast" : "exact");
      sessions_[side].reset(NewSession(options));
      TF_CHECK_OK(sessions_[side]->Create(network_.graph));
    }
  }

  void Run() {
    if (!network_.variables.empty()) Compare("no variables yet", Inputs(1), /*may_fail=*/true);
    for (const auto& variable : network_.variables) Change(variable, "/assign");
    for (int batch : {1, 3, 1, 3}) Compare("plain", Inputs(batch));
    Compare("empty", Inputs(0), /*may_fail=*/true);

    Feeds feeds = Inputs(3);
    for (float special : {NAN, INFINITY, -INFINITY}) {
      feeds[0].second.flat<float>()(network_.Below(feeds[0].second.NumElements())) = special;
      Compare("not finite", feeds);
    }

    feeds = Inputs(1);
    feeds[1].second.flat<int32>()(0) = RandomNetwork::kTableRows;
    Compare("a bad index", feeds, /*may_fail=*/true);
    const auto [name, h, w, c] = network_.x;
    for (const TensorShape& shape :
         {TensorShape{1, h, w, c + 1}, {1, h + 2, w + 1, c}, {h, w, c}, {}}) {
      feeds = Inputs(1);
      feeds[0].second = network_.Values(shape);
      for (int run = 0; run < 2; ++run) Compare("another shape", feeds, /*may_fail=*/true);
    }

    for (const char* how : {"/add", "/assign"}) {
      if (network_.variables.empty()) break;
      Change(network_.variables[network_.Below(network_.variables.size())], how);
      for (int run = 0; run < 5; ++run) Compare(how, Inputs(1));
    }
    for (int round = 0; round < 2 && !network_.scatters.empty(); ++round) {
      feeds = Inputs(1);
      for (auto& session : sessions_)
        TF_CHECK_OK(session->Run(feeds, {}, network_.scatters, nullptr));
      for (int run = 0; run < 3; ++run) Compare("scatter", feeds);
    }

    std::vector<std::thread> threads;
    for (int batch : {1, 1, 3}) {
      threads.emplace_back([this, own = Inputs(batch)] {
        for (int run = 0; run < 3; ++run) Compare("threads", own);
      });
    }
    for (std::thread& thread : threads) thread.join();

    // A tensor from the middle is fed.
    feeds = Inputs(1);
    std::vector<Tensor> outputs;
    TF_CHECK_OK(sessions_[0]->Run(feeds, {network_.fetches[1]}, {}, &outputs));
    if (network_.middle != "x")
      feeds.emplace_back(network_.middle, network_.Values(outputs[0].shape()));
    for (int run = 0; run < 2; ++run) Compare("a feed", feeds);
  }

  // Whether a plan completes one more run.
  bool UsesEngine() {
    // Enough of them outlast the pause after a variable's change.
    for (int run = 0; run < 8; ++run) Compare("again", Inputs(1));
    TF_Session session(sessions_[1].get(), nullptr);
    const auto runs_by_plan = [&] {
      int64_t runs = 0;
      const auto visit = [](void* runs, const char* name, const char*, int64_t count) {
        if (name == std::string("runs by plan")) *static_cast<int64_t*>(runs) = count;
      };
      TF_TflibsVisitCounts(&session, visit, &runs);
      return runs;
    };
    const int64_t before = runs_by_plan();
    Compare("again", Inputs(1));
    return runs_by_plan() > before;
  }

 private:
  Feeds Inputs(int batch) {
    Tensor ids(DT_INT32, {batch});
    for (int i = 0; i < batch; ++i)
      ids.flat<int32>()(i) = network_.Below(RandomNetwork::kTableRows);
    return {{"x", network_.Values({batch, network_.x.h, network_.x.w, network_.x.c})},
            {"ids", ids}};
  }

  void Change(const RandomNetwork::Weights& variable, const std::string& how) {
    const Tensor values = network_.Values(variable.shape, variable.range);
    for (auto& session : sessions_)
      TF_CHECK_OK(session->Run({{"new", values}}, {}, {variable.handle + how}, nullptr));
  }

  void Compare(const char* what, const Feeds& feeds, bool may_fail = false) const {
    const std::string where = absl::StrCat("seed ", seed_, ", ", what, ": ");
    std::vector<Tensor> outputs[2];
    const Status wanted = sessions_[0]->Run(feeds, network_.fetches, {}, &outputs[0]);
    const Status status = sessions_[1]->Run(feeds, network_.fetches, {}, &outputs[1]);
    CHECK(wanted.ok() == status.ok() && (status.ok() || may_fail))
        << where << wanted << " against " << status;
    for (size_t output = 0; status.ok() && output < outputs[0].size(); ++output) {
      const Tensor &expected = outputs[0][output], &actual = outputs[1][output];
      CHECK_EQ(expected.shape(), actual.shape()) << where;
      const float *a = expected.flat<float>().data(), *b = actual.flat<float>().data();
      const int count = expected.NumElements();
      float largest = 1;
      for (int i = 0; i < count; ++i)
        largest = std::max(largest, std::isfinite(a[i]) ? std::abs(a[i]) : 0);
      for (int i = 0; i < count; ++i) {
        const bool same = std::isnan(a[i])
                              ? std::isnan(b[i])
                              : a[i] == b[i] || std::abs(a[i] - b[i]) <= 1e-4 * largest;
        CHECK(same) << where << network_.fetches[output] << "[" << i << "] is " << b[i] << ", not "
                    << a[i];
      }
    }
  }

  const int seed_;
  RandomNetwork network_;
  std::unique_ptr<Session> sessions_[2];
};

}  // namespace

// Prints how many of the networks ran by plan.
int main(int, char** argv) {
  int used = 0;
  for (int seed = std::atoi(argv[1]); seed < std::atoi(argv[2]); ++seed) {
    Comparison comparison(seed);
    comparison.Run();
    used += comparison.UsesEngine();
  }
  std::printf("%d\n", used);
}
