// Writes an SDK's folder.
#include <algorithm>
#include <cstdio>

#include "tool.h"

namespace tflibs {
namespace {

void Copy(const string& source, const string& sdk, const string& name) {
  if (!Exists(source)) {
    throw Refusal("the SDK's " + name + " should come from " + source +
                  ", which does not exist. Fix: use a whole source");
  }
  Run("cp --reflink=auto --no-preserve=mode -L " + Quoted(source) + " " +
      Quoted(Create(sdk + "/" + name)));
}

// Those at the top of a component's source, or else those one folder down.
void CopyLicenses(const string& name, bool required, const string& source, const string& sdk) {
  for (const char* depth : {"1", "2"}) {
    if (source.empty()) break;
    const Words files = Run("find -L " + Quoted(source) + " -maxdepth " + depth +
                            " -type f \\( -iname 'licen[cs]e*' -o -iname 'copying*'"
                            " -o -iname 'copyright*' -o -iname 'notice*' \\) -printf '%P\\n'");
    for (const string& file : files)
      Copy(source + "/" + file, sdk, "licenses/" + name + "/" + file);
    if (Exists(sdk + "/licenses/" + name)) break;
  }
  if (Exists(sdk + "/licenses/" + name)) return;
  if (required) {
    throw Refusal("the source of " + name +
                  " has no licence file. Fix: put its LICENSE at the top of that source");
  }
  std::fprintf(stderr,
               "tflibs: the repository %s has no licence file, so the SDK lists it without one.\n",
               name.c_str());
}

string JsonText(const string& text) {
  string result;
  for (char sign : text) result += string(sign == '\\' || sign == '"', '\\') + sign;
  return result;
}

string JsonMembers(const std::map<string, string>& members) {
  string text;
  for (const auto& member : members) {
    text += string(text.empty() ? "" : ",\n") + "    \"" + JsonText(member.first) + "\": \"" +
            JsonText(member.second) + '"';
  }
  return text;
}

std::map<string, string> Checksums(const string& sdk) {
  // OpenSSL uses the CPU's own instructions, and is several times as fast.
  const string choose =
      "sum='openssl dgst -sha256 -r'; $sum </dev/null >/dev/null 2>&1 || sum='sha256sum -b'; ";
  std::map<string, string> checksums;
  for (const string& line :
       Run(choose + "cd " + Quoted(sdk) + " && find . -type f -exec $sum {} +")) {
    checksums[line.substr(line.find(" *./") + 4)] = line.substr(0, 64);
  }
  return checksums;
}

// The plan knows only which cuDNN it asked for. Its headers tell which one the build found.
string WithCudnnVersion(string cuda, const std::vector<Words>& headers) {
  const string key = "\"cudnn\": \"";
  const size_t start = cuda.find(key);
  for (const Words& header : headers) {
    const string text = Read(header[0]);
    string version;
    for (const string part : {"MAJOR", "MINOR", "PATCHLEVEL"}) {
      const size_t at = text.find("#define CUDNN_" + part + " ");
      if (at == string::npos) break;
      const string number = std::to_string(std::stoi(text.substr(text.find(' ', at + 8), 20)));
      version += (version.empty() ? "" : ".") + number;
    }
    if (start == string::npos || version.empty()) continue;
    const size_t value = start + key.size();
    return cuda.replace(value, cuda.find('"', value) - value, version);
  }
  return cuda;
}

}  // namespace

void Assemble(Job& job, const string& sdk) {
  CopyHeaders(job, sdk + "/include");
  for (const Words& step : job.steps["copy"]) Copy(step[0], sdk, step[1]);
  for (const Words& step : job.steps["compiled"]) CleanSearchPath(sdk + "/" + step[0]);
  std::map<string, string> links;
  for (const Words& step : job.steps["link"]) {
    Run("ln -s " + Quoted(links[step[1]] = step[0]) + " " + Quoted(Create(sdk + "/" + step[1])));
  }
  for (const Words& step : job.steps["license"])
    CopyLicenses(step[0], step[1] == "required", step[2], sdk);

  std::map<string, string> shared = job.Facts("abi " + job.Facts()["abi"]);
  shared["compiler"] = JsonText(shared["compiler"]);
  shared["cuda"] = WithCudnnVersion(shared["cuda"], job.steps["cudnn"]);
  // From C++17 on, Abseil's string_view and optional are other types than before.
  const bool limited = std::stoi(shared["cxx_standard"]) < 17 && Exists(sdk + "/include/absl");
  shared["newest_cxx_standard"] = limited ? "14" : "99";
  shared["links"] = JsonMembers(links);
  // The job has the manifest last.
  for (const Words& step : job.steps["fill"]) {
    if (step[1] == "manifest.json") shared["files"] = JsonMembers(Checksums(sdk));
    std::map<string, string> facts = shared;
    for (const auto& fact : job.Facts(step[1])) facts.insert(fact);
    Write(sdk + "/" + step[1], Filled(step[0], facts));
  }
}

}  // namespace tflibs
