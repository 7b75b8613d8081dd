// Reads and changes the symbols of a relocatable 64-bit little-endian ELF object.
#ifndef TFLIBS_ARCHIVE_ELF_OBJECT_H_
#define TFLIBS_ARCHIVE_ELF_OBJECT_H_

#include <elf.h>

#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "file.h"

namespace tflibs {

// Archive members are not aligned, so tables are copied, not cast.
template <class T>
std::vector<T> Table(Bytes bytes) {
  std::vector<T> rows(bytes.size / sizeof(T));
  if (!rows.empty()) std::memcpy(rows.data(), bytes.data, rows.size() * sizeof(T));
  return rows;
}

template <class T>
Bytes BytesOf(const T* rows, size_t count) {
  return {reinterpret_cast<const char*>(rows), count * sizeof(T)};
}

template <class T>
void Store(const std::vector<T>& rows, size_t offset, std::string* image) {
  if (!rows.empty()) std::memcpy(&(*image)[offset], rows.data(), rows.size() * sizeof(T));
}

template <class T>
std::vector<T> Reordered(const std::vector<T>& rows, const std::vector<size_t>& new_index) {
  std::vector<T> result(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) result.at(new_index.at(i)) = rows[i];
  return result;
}

inline bool IsLocal(const Elf64_Sym& symbol) { return ELF64_ST_BIND(symbol.st_info) == STB_LOCAL; }

inline bool IsDefined(const Elf64_Sym& symbol) {
  return !IsLocal(symbol) && symbol.st_shndx != SHN_UNDEF;
}

inline bool IsUndefined(const Elf64_Sym& symbol) {
  return ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL && symbol.st_shndx == SHN_UNDEF;
}

template <class Relocation>
void Renumber(Bytes table, size_t offset, const std::vector<size_t>& new_index,
              std::string* image) {
  std::vector<Relocation> rows = Table<Relocation>(table);
  for (Relocation& row : rows) {
    row.r_info = ELF64_R_INFO(new_index.at(ELF64_R_SYM(row.r_info)), ELF64_R_TYPE(row.r_info));
  }
  Store(rows, offset, image);
}

const char kLinkTimeOptimised[] =
    "it holds code for link-time optimisation, which only one compiler can link. "
    "Fix: build it with -fno-lto";

// The original bytes are never copied. A changed section is appended, with new section headers.
class ElfObject {
 public:
  explicit ElfObject(Bytes content) : content_(content) {
    if (content.StartsWith("BC\xC0\xDE")) throw std::runtime_error(kLinkTimeOptimised);
    if (!content.StartsWith(ELFMAG "\2\1")) {
      throw std::runtime_error(
          "it is no 64-bit little-endian ELF object. Fix: archive only libraries for such a platform");
    }
    header_ = Table<Elf64_Ehdr>(content.Slice(0, sizeof header_))[0];
    size_t count = header_.e_shnum;
    if (count == 0 && header_.e_shoff) {
      count = Table<Elf64_Shdr>(content.Slice(header_.e_shoff, sizeof(Elf64_Shdr)))[0].sh_size;
    }
    if (count > content.size) throw std::runtime_error("it is truncated");
    sections_ = Table<Elf64_Shdr>(content.Slice(header_.e_shoff, count * sizeof(Elf64_Shdr)));
    for (size_t i = 1; i < sections_.size(); ++i) {
      if (sections_[i].sh_type == SHT_SYMTAB) symbols_ = i;
      if (sections_[i].sh_type == SHT_SYMTAB_SHNDX) extended_indices_ = i;
    }
  }

  // The names that other objects can link to.
  std::vector<const char*> Defined() const { return Names(IsDefined); }

  // The names that another object must define. Weak references do not count.
  std::vector<const char*> Undefined() const { return Names(IsUndefined); }

  // Whether a section's name starts so.
  bool HasSection(const std::string& start) const {
    if (sections_.empty()) return false;
    const Bytes names =
        Section(header_.e_shstrndx == SHN_XINDEX ? sections_[0].sh_link : header_.e_shstrndx);
    for (const Elf64_Shdr& section : sections_) {
      if (section.sh_name >= names.size) continue;
      if (names.Slice(section.sh_name, names.size - section.sh_name).StartsWith(start.c_str()))
        return true;
    }
    return false;
  }

  // Adds an undefined symbol, so that a linker which takes this object also takes its definer.
  void Require(const std::string& name) {
    if (!symbols_) return;  // Nothing can link to it.
    const size_t names = sections_[symbols_].sh_link;
    Elf64_Sym symbol = {};
    symbol.st_name = Section(names).size;
    symbol.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE);
    const Elf64_Word no_section = 0;
    Extend(names, {name.c_str(), name.size() + 1});
    Extend(symbols_, BytesOf(&symbol, 1));
    if (extended_indices_) Extend(extended_indices_, BytesOf(&no_section, 1));
    header_.e_shoff = Append(BytesOf(sections_.data(), sections_.size()));
  }

  // The object with its changes. The pieces last as long as this object and its content.
  std::vector<Bytes> Pieces() {
    return {BytesOf(&header_, 1),
            content_.Slice(sizeof header_, content_.size - sizeof header_),
            {appended_.data(), appended_.size()}};
  }

  // A copy of the object in which every defined symbol but those that `keep` accepts is local.
  std::string Localized(const std::function<bool(const char*)>& keep) const {
    std::string image(content_.data, content_.size);
    if (!symbols_) return image;
    std::vector<Elf64_Sym> symbols = Symbols();
    size_t local_count = 0;
    for (Elf64_Sym& symbol : symbols) {
      if (IsDefined(symbol) && symbol.st_shndx != SHN_COMMON && !keep(NameOf(symbol))) {
        symbol.st_info = ELF64_ST_INFO(STB_LOCAL, ELF64_ST_TYPE(symbol.st_info));
      }
      local_count += IsLocal(symbol);
    }

    // ELF wants the local symbols first, and relocations name symbols by their position.
    std::vector<size_t> new_index;
    size_t next_local = 0, next_global = local_count;
    for (const Elf64_Sym& symbol : symbols) {
      new_index.push_back(IsLocal(symbol) ? next_local++ : next_global++);
    }
    std::vector<Elf64_Shdr> sections = sections_;
    sections[symbols_].sh_info = local_count;
    Store(Reordered(symbols, new_index), sections[symbols_].sh_offset, &image);
    for (size_t i = 1; i < sections.size(); ++i) {
      Elf64_Shdr& section = sections[i];
      section.sh_flags &= ~static_cast<Elf64_Xword>(SHF_GROUP);
      if (section.sh_type == SHT_RELA) {
        Renumber<Elf64_Rela>(Section(i), section.sh_offset, new_index, &image);
      } else if (section.sh_type == SHT_REL) {
        Renumber<Elf64_Rel>(Section(i), section.sh_offset, new_index, &image);
      } else if (section.sh_type == SHT_SYMTAB_SHNDX) {
        Store(Reordered(Table<Elf64_Word>(Section(i)), new_index), section.sh_offset, &image);
      } else if (section.sh_type == SHT_GROUP) {
        // A linker keeps one group of each name. It would drop our copy of an inline function for
        // the program's, although our references to it are now local.
        section = Elf64_Shdr();
      }
    }
    Store(sections, header_.e_shoff, &image);
    return image;
  }

 private:
  Bytes Section(size_t index) const {
    if (index >= sections_.size()) throw std::runtime_error("a section is missing");
    return content_.Slice(sections_[index].sh_offset, sections_[index].sh_size);
  }

  std::vector<Elf64_Sym> Symbols() const {
    return symbols_ ? Table<Elf64_Sym>(Section(symbols_)) : std::vector<Elf64_Sym>();
  }

  const char* NameOf(const Elf64_Sym& symbol) const {
    const Bytes names = Section(sections_[symbols_].sh_link);
    if (symbol.st_name >= names.size || names.data[names.size - 1]) {
      throw std::runtime_error("a symbol's name is damaged");
    }
    return names.data + symbol.st_name;
  }

  std::vector<const char*> Names(bool (*accept)(const Elf64_Sym&)) const {
    std::vector<const char*> names;
    for (const Elf64_Sym& symbol : Symbols()) {
      if (!accept(symbol)) continue;
      names.push_back(NameOf(symbol));
      if (std::strcmp(names.back(), "__gnu_lto_slim") == 0) {
        throw std::runtime_error(kLinkTimeOptimised);
      }
    }
    return names;
  }

  size_t Append(Bytes bytes) {
    while ((content_.size + appended_.size()) % 8) appended_.push_back('\0');
    const size_t offset = content_.size + appended_.size();
    appended_.append(bytes.data, bytes.size);
    return offset;
  }

  void Extend(size_t section, Bytes more) {
    sections_[section].sh_offset = Append(Section(section));
    sections_[section].sh_size += more.size;
    appended_.append(more.data, more.size);
  }

  Bytes content_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Shdr> sections_;
  size_t symbols_ = 0;           // The symbol table's section, or 0.
  size_t extended_indices_ = 0;  // Its companion in objects with over 65,279 sections, or 0.
  std::string appended_;
};

}  // namespace tflibs

#endif  // TFLIBS_ARCHIVE_ELF_OBJECT_H_
