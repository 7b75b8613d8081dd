// Takes the folders that mean nothing outside the build out of a shared library's search path.
#include <elf.h>

#include <cstring>
#include <fstream>

#include "tool.h"

namespace tflibs {
namespace {

// A relative folder is searched from the working directory, and _solib_* is Bazel's.
bool IsPortable(const string& folder) {
  return (StartsWith(folder, "/") || StartsWith(folder, "$")) &&
         folder.find("_solib_") == string::npos;
}

template <class T>
std::vector<T> ReadRows(std::fstream& file, size_t offset, size_t count) {
  std::vector<T> rows(count);
  file.seekg(offset).read(reinterpret_cast<char*>(rows.data()), count * sizeof(T));
  return rows;
}

}  // namespace

void CleanSearchPath(const string& library) {
  std::fstream file(library, std::ios::in | std::ios::out | std::ios::binary);
  const Elf64_Ehdr header = ReadRows<Elf64_Ehdr>(file, 0, 1)[0];
  if (!file || std::memcmp(header.e_ident, ELFMAG "\2\1", SELFMAG + 2) != 0) return;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  const auto sections = ReadRows<Elf64_Shdr>(file, header.e_shoff, header.e_shnum);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_DYNAMIC) continue;
    const size_t count = section.sh_size / sizeof(Elf64_Dyn);
    std::vector<Elf64_Dyn> kept;
    for (const Elf64_Dyn& entry : ReadRows<Elf64_Dyn>(file, section.sh_offset, count)) {
      if (entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH) {
        const size_t offset = sections.at(section.sh_link).sh_offset + entry.d_un.d_val;
        string folders, portable;
        std::getline(file.seekg(offset), folders, '\0');
        for (const string& folder : Split(folders, ':')) {
          if (IsPortable(folder)) portable += (portable.empty() ? "" : ":") + folder;
        }
        // To old loaders, an empty path is the working directory.
        if (portable.empty()) continue;
        file.seekp(offset).write(portable.c_str(), portable.size() + 1);
      }
      kept.push_back(entry);
    }
    kept.resize(count);  // With DT_NULL.
    file.seekp(section.sh_offset).write(reinterpret_cast<char*>(kept.data()), section.sh_size);
  }
  file.close();
}

}  // namespace tflibs
