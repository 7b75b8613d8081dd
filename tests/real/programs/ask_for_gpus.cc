// Asks a build for capability 9.0, as TensorFlow's GPU device does, about three GPUs.
#include <iostream>
#include <string>

namespace tflibs {
bool HasCodeFor(const std::string& gpu, int major, int minor);
}

int main() {
  std::cout << tflibs::HasCodeFor("T4", 7, 5) << ' ' << tflibs::HasCodeFor("H100", 9, 0) << ' '
            << tflibs::HasCodeFor("B200", 10, 0) << '\n';
}
