// Writes a folder of headers, an SDK or one of its packages, whole or not at all.
//
//   sdk_tool headers|sdk|tar|deb JOB_FILE OUTPUT
#include "tool.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "../../archive/file.h"

namespace tflibs {

Words Split(const string& text, char separator) {
  Words words;
  for (size_t start = 0, end; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

bool StartsWith(const string& text, const string& start) { return text.rfind(start, 0) == 0; }

bool Exists(const string& path) { return access(path.c_str(), F_OK) == 0; }

string Read(const string& path) {
  const InputFile file(path);
  return string(file.bytes().data, file.bytes().size);
}

const string& Create(const string& path) {
  const string folder = path.substr(0, path.rfind('/'));
  if (folder != path && !folder.empty() && !Exists(folder)) mkdir(Create(folder).c_str(), 0755);
  return path;
}

void Write(const string& path, const string& text) {
  OutputFile file(Create(path));
  file.Write(text);
  file.Close();
}

string Quoted(const string& word) {
  string result = "'";
  for (char sign : word) result += sign == '\'' ? "'\\''" : string(1, sign);
  return result + "'";
}

Words Run(const string& command) {
  FILE* pipe = popen(command.c_str(), "r");
  string text;
  for (int sign; pipe && (sign = getc(pipe)) != EOF;) text += sign;
  if (!pipe || pclose(pipe)) throw std::runtime_error("`" + command + "` failed");
  return Split(text, '\n');
}

string Filled(const string& path, const std::map<string, string>& facts) {
  const string text = Read(path);
  string result;
  size_t done = 0;
  for (size_t start; (start = text.find("{{", done)) != string::npos;) {
    const string name = text.substr(start + 2, text.find("}}", start) - start - 2);
    if (!facts.count(name)) throw std::runtime_error(path + " needs the fact " + name);
    result += text.substr(done, start - done) + facts.at(name);
    done = start + name.size() + 4;
  }
  return result + text.substr(done);
}

Job::Job(const string& path) {
  for (const string& line : Split(Read(path), '\n')) {
    const Words words = Split(line + '\t', '\t');
    steps[words[0]].emplace_back(words.begin() + 1, words.end());
  }
  // The object of probe.cc tells what the job leaves to the toolchain.
  const auto given = Facts();
  for (const Words& probe : steps["probe"]) {
    for (const string& line : Split(Read(probe[0]), '\n')) {
      const Words words = Split(line, '\t');
      if (words.size() != 3 || words[0] != "tflibs-fact" || given.count(words[1])) continue;
      steps["fact"].push_back({"", words[1], words[2]});
    }
    if (!Facts().count("ndebug") || !Facts().count("architecture")) {
      throw Refusal(probe[0] + " does not tell the C++ ABI. Fix: build with GCC or Clang");
    }
  }
}

std::map<string, string> Job::Facts(const string& scope) {
  std::map<string, string> facts;
  for (const Words& fact : steps["fact"]) {
    if (!fact[0].empty() && fact[0] != scope) continue;
    // A fact that is given again has more lines.
    if (!facts.emplace(fact[1], fact[2]).second) facts[fact[1]] += "\n" + fact[2];
  }
  return facts;
}

}  // namespace tflibs

int main(int argc, char** argv) {
  using namespace tflibs;
  const std::map<string, void (*)(Job&, const string&)> commands = {
      {"deb", PackDeb}, {"headers", CopyHeaders}, {"sdk", Assemble}, {"tar", PackTar}};
  if (argc != 4 || !commands.count(argv[1])) {
    std::fputs("usage: sdk_tool headers|sdk|tar|deb JOB_FILE OUTPUT\n", stderr);
    return 2;
  }
  // When gzip fails, the write must fail too, and not end this program.
  std::signal(SIGPIPE, SIG_IGN);
  const string output = argv[3], partial = output + ".partial";
  const string remove = "rm -rf " + Quoted(output) + " " + Quoted(partial);
  try {
    Run(remove);
    Job job(argv[2]);
    commands.at(argv[1])(job, partial);
    Run("mv -T " + Quoted(partial) + " " + Quoted(output));
    return 0;
  } catch (const Refusal& refusal) {
    Run(remove);
    std::fprintf(stderr, "tflibs: %s.\n", refusal.what());
  } catch (const std::exception& error) {
    // First, since Bazel keeps this message on the disk that may be full.
    Run(remove);
    std::fprintf(stderr,
                 "tflibs: %s.\ntflibs: %s was not written, and nothing of it is left. "
                 "Fix: remove the cause above. "
                 "If the disk is full, free some space or move Bazel's --output_base.\n",
                 error.what(), argv[1] == string("sdk") ? "the SDK" : argv[3]);
  }
  return 1;
}
