// Files in and out. The archiver is C++11, so that a build needs nothing but its toolchain.
#ifndef TFLIBS_ARCHIVE_FILE_H_
#define TFLIBS_ARCHIVE_FILE_H_

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>

namespace tflibs {

const size_t kBufferSize = 1 << 16;
const size_t kLargestWrite = 1 << 24;

[[noreturn]] inline void FailOn(const std::string& path) {
  throw std::runtime_error(path + ": " + std::strerror(errno));
}

struct Bytes {
  Bytes(const char* data, size_t size, bool mapped = false)
      : data(data), size(size), mapped(mapped) {}

  const char* data;
  size_t size;
  bool mapped;  // Part of an InputFile, so its pages can be dropped and read again.

  // Throws if the range is not inside.
  Bytes Slice(size_t offset, size_t length) const {
    if (offset > size || length > size - offset) throw std::runtime_error("it is truncated");
    return {data + offset, length, mapped};
  }

  bool StartsWith(const char* text) const {
    const size_t length = std::strlen(text);
    return size >= length && std::memcmp(data, text, length) == 0;
  }
};

// A whole file, mapped. Only the pages that are read take memory.
class InputFile {
 public:
  explicit InputFile(const std::string& path) : bytes_{"", 0} {
    const int descriptor = open(path.c_str(), O_RDONLY);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) FailOn(path);
    if (status.st_size > 0) {
      void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
      if (start == MAP_FAILED) FailOn(path);
      bytes_ = {static_cast<const char*>(start), static_cast<size_t>(status.st_size), true};
    }
    close(descriptor);
  }

  ~InputFile() {
    if (bytes_.size) munmap(const_cast<char*>(bytes_.data), bytes_.size);
  }

  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  Bytes bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

class OutputFile {
 public:
  explicit OutputFile(const std::string& path)
      : path_(path), descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644)) {
    if (descriptor_ < 0) FailOn(path_);
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void Write(Bytes bytes) {
    if (pending_.size() + bytes.size > kBufferSize) Flush();
    if (bytes.size > kBufferSize) {
      WriteThrough(bytes);
    } else {
      pending_.append(bytes.data, bytes.size);
    }
  }

  void Write(const std::string& text) { Write(Bytes{text.data(), text.size()}); }

  void Close() {
    Flush();
    if (close(descriptor_) != 0) FailOn(path_);
  }

 private:
  void Flush() {
    WriteThrough({pending_.data(), pending_.size()});
    pending_.clear();
  }

  void WriteThrough(Bytes bytes) {
    while (bytes.size) {
      const ssize_t written = write(descriptor_, bytes.data, std::min(bytes.size, kLargestWrite));
      if (written < 0) FailOn(path_);
      if (bytes.mapped) {
        // Or one large member would stay in memory whole.
        const size_t into_page = reinterpret_cast<uintptr_t>(bytes.data) % sysconf(_SC_PAGESIZE);
        madvise(const_cast<char*>(bytes.data - into_page), into_page + written, MADV_DONTNEED);
      }
      bytes = bytes.Slice(written, bytes.size - written);
    }
  }

  std::string path_;
  std::string pending_;
  int descriptor_;
};

}  // namespace tflibs

#endif  // TFLIBS_ARCHIVE_FILE_H_
