// Packs an SDK's folder. The same folder gives the same bytes, for any user, time and umask.
#include <fnmatch.h>

#include <algorithm>
#include <cstdio>

#include "../../archive/file.h"
#include "tool.h"

namespace tflibs {
namespace {

const char kPackage[] = "tensorflow-sdk";
// The year 2000. tar warns of a time of 0.
const int kTime = 946684800;

struct Entry {
  char type;      // As `find` tells it: 'd', 'f' or 'l'.
  string text;    // A file's content, or what a link leads to.
  string source;  // The path of a file whose content is too large for `text`.
};
using Entries = std::map<string, Entry>;

// All in a folder, under the name `top`.
Entries List(const string& folder, const string& top) {
  Entries entries;
  for (const string& line : Run("find -H " + Quoted(folder) + " -printf '%y\\t%P\\t%l\\t\\n'")) {
    const Words words = Split(line, '\t');
    const string name = words[1].empty() ? "" : "/" + words[1];
    entries[top + name] = {line[0], words[2], line[0] == 'f' ? folder + name : ""};
  }
  return entries;
}

// Appends a compressed archive in GNU tar's format to a file.
class Tar {
 public:
  Tar(const std::vector<Entries>& parts, const string& output)
      : gzip_(popen(("unset GZIP; gzip -n >>" + Quoted(output)).c_str(), "w")) {
    for (const Entries& entries : parts) {
      for (const auto& each : entries) Add(each.first, each.second);
    }
    Put({string(1024, 0).data(), 1024}, 10240);
    if (!gzip_ || ferror(gzip_) | pclose(gzip_)) throw std::runtime_error("gzip failed");
  }

 private:
  void Put(Bytes bytes, size_t block = 512) {
    const string padding((block - (size_ + bytes.size) % block) % block, 0);
    if (gzip_)
      size_ += fwrite(bytes.data, 1, bytes.size, gzip_) +
               fwrite(padding.data(), 1, padding.size(), gzip_);
  }

  void Add(const string& name, const Entry& entry) {
    if (entry.type == 'd') return Add(name + "/", '5', "", {"", 0});
    if (entry.type == 'l') return Add(name, '2', entry.text, {"", 0});
    if (entry.source.empty()) return Add(name, '0', "", {entry.text.data(), entry.text.size()});
    Add(name, '0', "", InputFile(entry.source).bytes());
  }

  void Add(const string& name, char type, const string& link, Bytes content) {
    if (link.size() > 100) Add("././@LongLink", 'K', "", {link.c_str(), link.size() + 1});
    if (name.size() > 100) Add("././@LongLink", 'L', "", {name.c_str(), name.size() + 1});
    char header[512] = {};
    const auto octal = [&](int at, int digits, unsigned long long value) {
      std::snprintf(header + at, 24, "%0*llo", digits, value);
    };
    name.copy(header, 100);
    octal(100, 7, type == '5' ? 0755 : 0644);
    octal(108, 7, 0);
    octal(116, 7, 0);
    octal(124, 11, content.size);
    // From 8 GiB on, the size is binary.
    for (int i = 0; content.size >> 33 && i < 12; ++i)
      header[135 - i] = i < 8 ? content.size >> 8 * i : i == 11 ? 0x80 : 0;
    octal(136, 11, type == 'K' || type == 'L' ? 0 : kTime);
    (string(8, ' ') + type + link).copy(header + 148, 109);
    string("ustar  \0root", 12).copy(header + 257, 12);
    string("root").copy(header + 297, 4);
    unsigned sum = 0;
    for (unsigned char sign : header) sum += sign;
    octal(148, 6, sum);
    Put({header, sizeof header});
    Put(content);
  }

  FILE* const gzip_;
  size_t size_ = 0;
};

string ManifestValue(const string& sdk, const string& key) {
  const string text = Read(sdk + "/manifest.json"), start = "\n  \"" + key + "\": \"";
  const size_t at = text.find(start) + start.size();
  return text.substr(at, text.find('"', at) - at);
}

// What lets CMake, pkg-config and the loader find an SDK in /usr/lib/tensorflow-sdk. Its headers
// stay out of /usr/include, where the system's own protobuf, Abseil and Eigen are.
Entries EntryPoints(const string& sdk) {
  const string package = kPackage;
  Entries entries = {{"./usr/share/doc/" + package + "/copyright",
                      {'f',
                       "The licences are in /usr/lib/" + package +
                           "/licenses, and listed in sbom.cdx.json beside it.\n",
                       ""}}};
  for (const auto& each : List(sdk + "/lib", "lib")) {
    const auto matches = [&](const char* pattern) {
      return !fnmatch(pattern, each.first.c_str(), FNM_EXTMATCH);
    };
    const string name = "./usr/" + each.first, inside = package + "/" + each.first;
    if (matches("lib/pkgconfig/*.pc")) {
      const string text = Read(each.second.source);
      entries[name] = {'f', "prefix=${pcfiledir}/../" + package + text.substr(text.find('\n')), ""};
    } else if (matches("lib/cmake/*.cmake")) {
      entries[name] = {'f', "include(\"${CMAKE_CURRENT_LIST_DIR}/../../" + inside + "\")\n", ""};
    } else if (matches("lib/libtensorflow*([a-z_]).so.+([0-9])")) {
      entries[name] = {'l', inside, ""};
    }
  }
  for (const auto& each : Entries(entries)) {
    for (size_t at = 0; (at = each.first.find('/', at + 1)) != string::npos;)
      entries[each.first.substr(0, at)] = {'d', "", ""};
  }
  return entries;
}

// Appends a member to an `ar` archive. Its header is filled in when its size is known.
void AddMember(const string& output, const char* name, const std::vector<Entries>& parts) {
  const size_t start = InputFile(output).bytes().size;
  Run("printf %60s '' >>" + Quoted(output));
  Tar(parts, output);
  const size_t size = InputFile(output).bytes().size - start - 60;
  FILE* file = fopen(output.c_str(), "r+");
  if (!file || fseek(file, start, SEEK_SET) ||
      fprintf(file, "%-16s%-12d0     0     100644  %-10zu`\n", name, kTime, size) != 60 ||
      fseek(file, 0, SEEK_END) || fputs(size % 2 ? "\n" : "", file) < 0 || fclose(file)) {
    throw std::runtime_error("cannot write " + output);
  }
}

}  // namespace

void PackTar(Job& job, const string& output) {
  const string sdk = job.Facts()["sdk"];
  Tar({List(sdk, kPackage + ("-" + ManifestValue(sdk, "version")))}, output);
}

void PackDeb(Job& job, const string& output) {
  std::map<string, string> facts = job.Facts();
  const string sdk = facts["sdk"];
  if (Exists(sdk + "/lib/tensorflow.dll"))
    throw Refusal("an SDK for Windows has no Debian package. Fix: build sdk_zip");
  const Entries data = List(sdk, string("./usr/lib/") + kPackage);
  size_t kibibytes = 0;
  for (const auto& each : data) {
    if (each.second.type == 'f')
      kibibytes += (InputFile(each.second.source).bytes().size + 1023) / 1024;
  }
  facts["size"] = std::to_string(kibibytes);
  facts["architecture"] = ManifestValue(sdk, "architecture");
  facts["runtime"] = ManifestValue(sdk, "cxx_library") == "libc++" ? "libc++1" : "libstdc++6";
  Write(output, "!<arch>\ndebian-binary   " + std::to_string(kTime) +
                    "   0     0     100644  4         `\n2.0\n");
  const Entries control = {{".", {'d', "", ""}},
                           {"./control", {'f', Filled(facts["control"], facts), ""}},
                           {"./triggers", {'f', "activate-noawait ldconfig\n", ""}}};
  AddMember(output, "control.tar.gz", {control});
  AddMember(output, "data.tar.gz", {EntryPoints(sdk), data});
}

}  // namespace tflibs
