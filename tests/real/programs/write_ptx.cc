// Writes the PTX of a fused kernel with every instruction into a folder, for each type and some
// rows.
#include <fstream>
#include <string>

#include "tf_targets/private/runtime/cuda/ptx.h"

int main(int, char** argv) {
  using namespace tflibs::engine;
  for (ElementType type : {ElementType::kFloat, ElementType::kHalf, ElementType::kBfloat16}) {
    for (std::uint32_t row : {5, 128, 3000}) {
      FusedKernel kernel{6 * row, row, row == 3000, 0, 2};
      kernel.store = kernel.loads[0] = {{{6 * row, 1}}, 1, type};
      kernel.loads[1] = {{{row, 0}, {3, 1}, {2, 0}}, 3, type};
      for (std::uint8_t i = 0; i <= static_cast<int>(Opcode::kRowMax); ++i) {
        const Source previous = i ? Source{Source::kResult, static_cast<std::uint8_t>(i - 1)}
                                  : Source{Source::kLoad, 0};
        kernel.instructions[kernel.instruction_count++] = {
            Opcode{i}, previous, {i % 2 ? Source::kLoad : Source::kNumber, 1}, 2};
      }
      std::ofstream(std::string(argv[1]) + "/" + std::to_string(10 * row + static_cast<int>(type)) +
                    ".ptx")
          << WritePtx(PtxForm(kernel));
    }
  }
}
