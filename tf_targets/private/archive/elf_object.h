// Reads and changes the symbols of a relocatable 64-bit little-endian ELF object.
#ifndef TFLIBS_ARCHIVE_ELF_OBJECT_H_
#define TFLIBS_ARCHIVE_ELF_OBJECT_H_

#include <elf.h>

#include <functional>
#include <string>
#include <vector>

#include "file.h"

namespace tflibs {

// The original bytes are never copied. A changed section is appended, with new section headers.
class ElfObject {
 public:
  explicit ElfObject(Bytes content);

  // The names that other objects can link to.
  std::vector<const char*> Defined() const;
  // The names that another object must define. Weak references do not count.
  std::vector<const char*> Undefined() const;

  // Whether a section's name starts so.
  bool HasSection(const std::string& start) const;

  // Adds an undefined symbol, so that a linker which takes this object also takes its definer.
  void Require(const std::string& name);

  // The object with its changes. The pieces last as long as this object and its content.
  std::vector<Bytes> Pieces();

  // A copy of the object in which every defined symbol but those that `keep` accepts is local.
  std::string Localized(const std::function<bool(const char*)>& keep) const;

 private:
  Bytes Section(size_t index) const;
  std::vector<Elf64_Sym> Symbols() const;
  const char* NameOf(const Elf64_Sym& symbol) const;
  std::vector<const char*> Names(bool (*accept)(const Elf64_Sym&)) const;
  size_t Append(Bytes bytes);
  void Extend(size_t section, Bytes more);

  Bytes content_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Shdr> sections_;
  size_t symbols_ = 0;           // The symbol table's section, or 0.
  size_t extended_indices_ = 0;  // Its companion in objects with over 65,279 sections, or 0.
  std::string appended_;
};

}  // namespace tflibs

#endif  // TFLIBS_ARCHIVE_ELF_OBJECT_H_
