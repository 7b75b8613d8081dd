// The GNU `ar` format.
#ifndef TFLIBS_ARCHIVE_AR_H_
#define TFLIBS_ARCHIVE_AR_H_

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "file.h"

namespace tflibs {

using MemberVisitor = std::function<void(const std::string& name, Bytes content)>;

const char kMagic[] = "!<arch>\n";
const size_t kMagicSize = 8;
const size_t kHeaderSize = 60;
const size_t kNameSize = 16;
const size_t kSizeOffset = 48;
const size_t kSizeSize = 10;

inline size_t Padded(size_t size) { return size + size % 2; }

inline size_t Number(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

inline std::string Field(Bytes header, size_t offset, size_t size) {
  const std::string text(header.data + offset, size);
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

inline void ReadArchive(Bytes archive, const MemberVisitor& visit, std::string* name) {
  std::string long_names;
  for (size_t offset = kMagicSize; offset < archive.size;) {
    name->clear();
    const Bytes header = archive.Slice(offset, kHeaderSize);
    const Bytes content =
        archive.Slice(offset + kHeaderSize, Number(Field(header, kSizeOffset, kSizeSize)));
    offset += kHeaderSize + Padded(content.size);
    const std::string field = Field(header, 0, kNameSize);
    if (field == "//") long_names.assign(content.data, content.size);
    if (field == "//" || field == "/" || field == "/SYM64/") continue;
    if (field[0] == '/') {
      const size_t start = Number(field.substr(1));
      if (start >= long_names.size()) throw std::runtime_error("a member's name is damaged");
      *name = long_names.substr(start, long_names.find("/\n", start) - start);
    } else {
      *name = field.substr(0, field.find('/'));
    }
    visit(*name, content);
  }
}

inline void AppendBigEndian(uint64_t value, size_t width, std::string* out) {
  while (width--) out->push_back(static_cast<char>(value >> (8 * width)));
}

// Visits each member of an archive in order. Any other file is its own single member.
// An error from `visit` is rethrown with the file's and the member's name.
inline void ForEachMember(const std::string& path, const MemberVisitor& visit) {
  const InputFile file(path);
  std::string member;
  try {
    if (file.bytes().StartsWith("!<thin>")) {
      throw std::runtime_error("it is a thin archive. Fix: build it without ar's T option");
    } else if (file.bytes().StartsWith(kMagic)) {
      ReadArchive(file.bytes(), visit, &member);
    } else {
      visit(path.substr(path.rfind('/') + 1), file.bytes());
    }
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + (member.empty() ? "" : "(" + member + ")") + ": " +
                             error.what());
  }
}

// Writes an archive with a symbol index and without times, owners or modes. The index comes first,
// so every member is declared before the first is written.
class ArchiveWriter {
 public:
  explicit ArchiveWriter(const std::string& path) : output_(path) {}

  void Declare(const std::string& name, size_t size, const std::vector<const char*>& symbols) {
    std::string header_name = name + "/";
    if (header_name.size() > kNameSize || name.find('/') != std::string::npos) {
      header_name = "/" + std::to_string(long_names_.size());
      long_names_ += name + "/\n";
    }
    members_.push_back({header_name, size, symbols.size()});
    for (const char* symbol : symbols) symbol_names_.append(symbol).push_back('\0');
  }

  // Writes the next declared member.
  void Write(const std::vector<Bytes>& pieces) {
    if (written_ == 0) WriteIndex();
    WriteMember(members_.at(written_++).header_name, pieces);
  }

  void Close() {
    if (written_ == 0) WriteIndex();
    output_.Close();
  }

 private:
  struct Member {
    std::string header_name;
    size_t size;
    size_t symbol_count;
  };

  void WriteIndex() {
    output_.Write(std::string(kMagic));
    if (members_.empty()) return;
    uint64_t symbol_count = 0, members_size = 0;
    for (const Member& member : members_) {
      symbol_count += member.symbol_count;
      members_size += kHeaderSize + Padded(member.size);
    }
    const auto first_member = [&](size_t width) {
      return kMagicSize + kHeaderSize + Padded(width * (symbol_count + 1) + symbol_names_.size()) +
             (long_names_.empty() ? 0 : kHeaderSize + Padded(long_names_.size()));
    };
    const size_t width = first_member(4) + members_size > UINT32_MAX ? 8 : 4;

    std::string offsets;
    AppendBigEndian(symbol_count, width, &offsets);
    uint64_t offset = first_member(width);
    for (const Member& member : members_) {
      for (size_t i = 0; i < member.symbol_count; ++i) AppendBigEndian(offset, width, &offsets);
      offset += kHeaderSize + Padded(member.size);
    }
    // Readers of the two tables do not expect padding after them, so it goes inside.
    symbol_names_.resize(Padded(symbol_names_.size()), '\0');
    long_names_.resize(Padded(long_names_.size()), '\n');
    WriteMember(width == 8 ? "/SYM64/" : "/",
                {{offsets.data(), offsets.size()}, {symbol_names_.data(), symbol_names_.size()}});
    if (!long_names_.empty()) WriteMember("//", {{long_names_.data(), long_names_.size()}});
  }

  void WriteMember(const std::string& header_name, const std::vector<Bytes>& pieces) {
    unsigned long long size = 0;
    for (const Bytes& piece : pieces) size += piece.size;
    char header[2 * kHeaderSize];
    const int length = std::snprintf(header, sizeof header, "%-16s%-12d%-6d%-6d%-8d%-10llu`\n",
                                     header_name.c_str(), 0, 0, 0, 644, size);
    if (length != static_cast<int>(kHeaderSize)) {
      throw std::runtime_error(
          "it is over the format's 10 GB. Fix: build with less debug information");
    }
    output_.Write(Bytes{header, kHeaderSize});
    for (const Bytes& piece : pieces) output_.Write(piece);
    if (size % 2) output_.Write(std::string("\n"));
  }

  OutputFile output_;
  std::vector<Member> members_;
  std::string long_names_;
  std::string symbol_names_;
  size_t written_ = 0;
};

}  // namespace tflibs

#endif  // TFLIBS_ARCHIVE_AR_H_
