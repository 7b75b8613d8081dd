// The GNU `ar` format.
#ifndef TFLIBS_ARCHIVE_AR_H_
#define TFLIBS_ARCHIVE_AR_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "file.h"

namespace tflibs {

using MemberVisitor = std::function<void(const std::string& name, Bytes content)>;

// Visits each member of an archive in order. Any other file is its own single member.
// An error from `visit` is rethrown with the file's and the member's name.
void ForEachMember(const std::string& path, const MemberVisitor& visit);

// Writes an archive with a symbol index and without times, owners or modes. The index comes first,
// so every member is declared before the first is written.
class ArchiveWriter {
 public:
  explicit ArchiveWriter(const std::string& path) : output_(path) {}

  void Declare(const std::string& name, size_t size, const std::vector<const char*>& symbols);
  // Writes the next declared member.
  void Write(const std::vector<Bytes>& pieces);
  void Close();

 private:
  struct Member {
    std::string header_name;
    size_t size;
    size_t symbol_count;
  };

  void WriteIndex();
  void WriteMember(const std::string& header_name, const std::vector<Bytes>& pieces);

  OutputFile output_;
  std::vector<Member> members_;
  std::string long_names_;
  std::string symbol_names_;
  size_t written_ = 0;
};

}  // namespace tflibs

#endif  // TFLIBS_ARCHIVE_AR_H_
