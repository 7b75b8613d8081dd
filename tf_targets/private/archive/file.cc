#include "file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace tflibs {
namespace {

const size_t kBufferSize = 1 << 16;
const size_t kLargestWrite = 1 << 24;

[[noreturn]] void FailOn(const std::string& path) {
  throw std::runtime_error(path + ": " + std::strerror(errno));
}

}  // namespace

Bytes Bytes::Slice(size_t offset, size_t length) const {
  if (offset > size || length > size - offset) throw std::runtime_error("it is truncated");
  return {data + offset, length, mapped};
}

bool Bytes::StartsWith(const char* text) const {
  const size_t length = std::strlen(text);
  return size >= length && std::memcmp(data, text, length) == 0;
}

InputFile::InputFile(const std::string& path) : bytes_{"", 0} {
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

InputFile::~InputFile() {
  if (bytes_.size) munmap(const_cast<char*>(bytes_.data), bytes_.size);
}

OutputFile::OutputFile(const std::string& path)
    : path_(path), descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644)) {
  if (descriptor_ < 0) FailOn(path_);
}

void OutputFile::Write(Bytes bytes) {
  if (pending_.size() + bytes.size > kBufferSize) Flush();
  if (bytes.size > kBufferSize) {
    WriteThrough(bytes);
  } else {
    pending_.append(bytes.data, bytes.size);
  }
}

void OutputFile::Close() {
  Flush();
  if (close(descriptor_) != 0) FailOn(path_);
}

void OutputFile::Flush() {
  WriteThrough({pending_.data(), pending_.size()});
  pending_.clear();
}

void OutputFile::WriteThrough(Bytes bytes) {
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

}  // namespace tflibs
