// The prelude for Windows, whose programs the build cannot run. Each op and kernel that a file
// registers leaves a line of text in its object instead, which check_kernels.awk reads:
//
//   tflibs-note O MatMul
//   tflibs-note K MatMul T=0100...
//
// The digits say which types the attribute accepts, by their numbers from 0.
#ifndef TFLIBS_LEAN_WINDOWS_PRELUDE_H_
#define TFLIBS_LEAN_WINDOWS_PRELUDE_H_

#define TFLIBS_NOTE(record)                                                             \
  __attribute__((section(".rdata$tflibs"), used)) static constexpr auto record##_note = \
      ::tflibs::Note<::tflibs::IsWanted(record, ::tflibs::kWanted)                      \
                         ? ::tflibs::Describe(record, nullptr)                          \
                         : 0>(record);

#include <array>

#include "tflibs/prelude.h"

// This header is kept from <winsock2.h>, whose macros clash with TensorFlow's names.
#define _WINSOCK2API_
#include "tensorflow/tsl/util/byte_swap_array.h"
#undef _WINSOCK2API_
#undef BYTE_SWAP_16
#undef BYTE_SWAP_32
#undef BYTE_SWAP_64
#define BYTE_SWAP_16 __builtin_bswap16
#define BYTE_SWAP_32 __builtin_bswap32
#define BYTE_SWAP_64 __builtin_bswap64

namespace tflibs {

// Writes a record's line to `text`, if that is given, and returns its length.
constexpr std::size_t Describe(const Record& record, char* text) {
  std::size_t size = 0;
  const auto add = [&](std::initializer_list<std::string_view> parts) {
    for (std::string_view part : parts) {
      for (char sign : part) text ? text[size++] = sign : ++size;
    }
  };
  add({"\ntflibs-note ", {&record.kind, 1}, " ", record.op});
  for (const Record::Constraint& constraint : record.constraints) {
    if (constraint.types) add({" ", constraint.attr, "="});
    for (TypeSet rest = constraint.types; rest; rest >>= 1) add({rest & 1 ? "1" : "0"});
  }
  add({"\n"});
  return size;
}

template <std::size_t size>
constexpr std::array<char, size> Note(const Record& record) {
  std::array<char, size> text{};
  if (size) Describe(record, text.data());
  return text;
}

}  // namespace tflibs

#endif  // TFLIBS_LEAN_WINDOWS_PRELUDE_H_
