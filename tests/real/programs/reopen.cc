// Opens a model many times, runs it on threads that end, and prints its first output each time.
//
//   reopen MODEL_FOLDER SIZE...
#include <cstdio>
#include <cstdlib>
#include <future>

#include "tflibs/model.hpp"

int main(int argc, char** argv) {
  std::vector<int64_t> shape;
  size_t count = 1;
  for (int i = 2; i < argc; ++i) count *= shape.emplace_back(std::atoi(argv[i]));
  const std::vector<float> values(count, 0.5f);
  for (int round = 0; round < 10; ++round) {
    const tflibs::Model model(argv[1]);
    const auto first = [&] { return model.Run(tflibs::Tensor(shape, values)).Values<float>()[0]; };
    auto one = std::async(std::launch::async, first), other = std::async(std::launch::async, first);
    std::printf("%.5g %.5g\n", one.get(), other.get());
  }
}
