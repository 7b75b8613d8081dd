// Throws and catches with its own C++ runtime, beside the one that the library hides.
#include <iostream>

#include "tflibs/model.hpp"

int main() {
  try {
    tflibs::Model model("no such folder");
  } catch (const std::exception& error) {
    std::cout << error.what() << std::endl;
  }
}
