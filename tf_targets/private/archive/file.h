// Files in and out. The archiver is C++11, so that a build needs nothing but its toolchain.
#ifndef TFLIBS_ARCHIVE_FILE_H_
#define TFLIBS_ARCHIVE_FILE_H_

#include <cstddef>
#include <string>

namespace tflibs {

struct Bytes {
  Bytes(const char* data, size_t size, bool mapped = false)
      : data(data), size(size), mapped(mapped) {}

  const char* data;
  size_t size;
  bool mapped;  // Part of an InputFile, so its pages can be dropped and read again.

  // Throws if the range is not inside.
  Bytes Slice(size_t offset, size_t length) const;
  bool StartsWith(const char* text) const;
};

// A whole file, mapped. Only the pages that are read take memory.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  Bytes bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void Write(Bytes bytes);
  void Write(const std::string& text) { Write(Bytes{text.data(), text.size()}); }
  void Close();

 private:
  void Flush();
  void WriteThrough(Bytes bytes);

  std::string path_;
  std::string pending_;
  int descriptor_;
};

}  // namespace tflibs

#endif  // TFLIBS_ARCHIVE_FILE_H_
