// What the steps of sdk_tool share. It is C++11, so that a build needs nothing but its toolchain.
#ifndef TFLIBS_SDK_TOOL_H_
#define TFLIBS_SDK_TOOL_H_

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace tflibs {

using std::string;
using Words = std::vector<string>;

// A fault in the input. Its message has the cause and the fix.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A job file has one step a line, with tabs between its words. The first word is the step's kind.
struct Job {
  explicit Job(const string& path);
  // The values that hold everywhere, and those for one scope, such as a file of the SDK.
  std::map<string, string> Facts(const string& scope = "");

  std::map<string, std::vector<Words>> steps;
};

// The commands. Each writes `output`, which does not exist yet.
void CopyHeaders(Job& job, const string& output);
void Assemble(Job& job, const string& output);
void PackTar(Job& job, const string& output);
void PackDeb(Job& job, const string& output);

void CleanSearchPath(const string& library);

Words Split(const string& text, char separator);
bool StartsWith(const string& text, const string& start);
bool Exists(const string& path);
string Read(const string& path);
// Makes the folders that a new file needs, and returns its path.
const string& Create(const string& path);
void Write(const string& path, const string& text);
// A word for the shell.
string Quoted(const string& word);
// Runs a shell command, and returns the lines that it prints.
Words Run(const string& command);
// A template with each {{name}} replaced. A value is never read again, so it may hold any text.
string Filled(const string& path, const std::map<string, string>& facts);

}  // namespace tflibs

#endif  // TFLIBS_SDK_TOOL_H_
