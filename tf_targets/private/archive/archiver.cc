// The steps of `static_archive` that no standard tool does.
//
//   archiver COMMAND OUTPUT JOB_FILE
//
// JOB_FILE has one word a line: the command's names, then "--", then archives and objects.
// After another "--" come inputs whose members `check` tests only if the others lead to them.
// In a name, * stands for any text.
#include <cxxabi.h>
#include <fnmatch.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "ar.h"
#include "elf_object.h"

namespace tflibs {
namespace {

const size_t kSymbolsToReport = 20;

struct Job {
  std::string output;
  std::vector<std::string> names;
  std::vector<std::string> inputs;
  std::set<std::string> optional;  // Some of the inputs.

  bool Matches(const char* symbol) const {
    for (const std::string& name : names) {
      if (fnmatch(name.c_str(), symbol, 0) == 0) return true;
    }
    return false;
  }

  void ForEachObject(const std::function<void(const std::string& path, const std::string& member,
                                              ElfObject* object)>& visit) const {
    for (const std::string& path : inputs) {
      ForEachMember(path, [&](const std::string& member, Bytes content) {
        ElfObject object(content);
        visit(path, member, &object);
      });
    }
  }
};

std::string Demangled(const char* symbol) {
  char* text = symbol[0] == '_' ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr;
  const std::string result = text ? text : symbol;
  std::free(text);
  return result;
}

void WriteText(const std::string& path, const std::string& text) {
  OutputFile output(path);
  output.Write(text);
  output.Close();
}

// For each symbol that no input defines, the first member that uses it, of those a linker takes.
std::map<std::string, std::string> Unresolved(const Job& job) {
  const size_t kNobody = SIZE_MAX;
  std::map<std::string, size_t> definer;
  struct Member {
    std::string name;
    bool taken;
    std::vector<std::map<std::string, size_t>::iterator> uses;
  };
  std::vector<Member> members;
  std::vector<size_t> taken;
  job.ForEachObject([&](const std::string& path, const std::string& name, ElfObject* object) {
    Member member = {path + "(" + name + ")", !job.optional.count(path), {}};
    for (const char* symbol : object->Undefined()) {
      member.uses.push_back(definer.emplace(symbol, kNobody).first);
    }
    if (member.taken) taken.push_back(members.size());
    members.push_back(member);
  });
  size_t index = 0;
  job.ForEachObject([&](const std::string&, const std::string&, ElfObject* object) {
    for (const char* symbol : object->Defined()) {
      const auto used = definer.find(symbol);
      if (used != definer.end() && used->second == kNobody) used->second = index;
    }
    ++index;
  });

  std::map<std::string, std::string> first_user;
  for (size_t next = 0; next < taken.size(); ++next) {
    const Member& member = members[taken[next]];
    for (const auto& use : member.uses) {
      if (use->second == kNobody) {
        first_user.emplace(use->first, member.name);
      } else if (!members[use->second].taken) {
        members[use->second].taken = true;
        taken.push_back(use->second);
      }
    }
  }
  return first_user;
}

// Fails if a symbol with one of the names is unresolved.
void Check(const Job& job) {
  std::string report;
  size_t count = 0;
  for (const auto& missing : Unresolved(job)) {
    const std::string symbol = Demangled(missing.first.c_str());
    if (job.Matches(symbol.c_str()) && ++count <= kSymbolsToReport) {
      report += "  " + symbol + "\n    used by " + missing.second + "\n";
    }
  }
  if (count) {
    throw std::runtime_error("the archive would leave " + std::to_string(count) +
                             " symbol(s) undefined:\n" + report +
                             "Fix: add the library that defines them to the archive's deps");
  }
  WriteText(job.output, "");
}

// Writes linker options that ask for each defined symbol with one of the names.
void Roots(const Job& job) {
  std::set<std::string> roots;
  std::string options;
  job.ForEachObject([&](const std::string&, const std::string&, ElfObject* object) {
    // Some GCCs list constructors there, and a partial link would collect those as garbage.
    if (object->HasSection(".ctors")) options = "--no-gc-sections\n";
    for (const char* symbol : object->Defined()) {
      if (job.Matches(symbol)) roots.insert(symbol);
    }
  });
  if (roots.empty()) {
    throw std::runtime_error("no symbol matches `exports`. Fix: name symbols that the deps define");
  }
  for (const std::string& symbol : roots) options += "--undefined=" + symbol + "\n";
  WriteText(job.output, options);
}

// Archives one object, in which only the symbols with one of the names stay global.
void Hide(const Job& job) {
  job.ForEachObject([&](const std::string&, const std::string& member, ElfObject* object) {
    const std::string image =
        object->Localized([&](const char* name) { return job.Matches(name); });
    const Bytes content = {image.data(), image.size()};
    ArchiveWriter archive(job.output);
    archive.Declare(member, content.size, ElfObject(content).Defined());
    archive.Write({content});
    archive.Close();
  });
}

// Archives every member of every input. Given a name, which the first input defines, each other
// member refers to it: whichever member a program uses, the linker takes the first one too.
void Merge(const Job& job) {
  ArchiveWriter archive(job.output);
  const auto anchor = [&](const std::string& path, ElfObject* object) {
    if (!job.names.empty() && path != job.inputs[0]) object->Require(job.names[0]);
  };
  job.ForEachObject([&](const std::string& path, const std::string& member, ElfObject* object) {
    const std::vector<const char*> symbols = object->Defined();
    anchor(path, object);
    size_t size = 0;
    for (const Bytes& piece : object->Pieces()) size += piece.size;
    archive.Declare(member, size, symbols);
  });
  job.ForEachObject([&](const std::string& path, const std::string&, ElfObject* object) {
    anchor(path, object);
    archive.Write(object->Pieces());
  });
  archive.Close();
}

Job ReadJob(const char* output, const char* job_file) {
  Job job;
  job.output = output;
  std::ifstream lines(job_file);
  if (!lines) throw std::runtime_error(std::string("cannot read ") + job_file);
  int part = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line == "--") {
      ++part;
      continue;
    }
    (part == 0 ? job.names : job.inputs).push_back(line);
    if (part > 1) job.optional.insert(line);
  }
  return job;
}

}  // namespace
}  // namespace tflibs

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(const tflibs::Job&)> commands = {{"check", tflibs::Check},
                                                                        {"hide", tflibs::Hide},
                                                                        {"merge", tflibs::Merge},
                                                                        {"roots", tflibs::Roots}};
  if (argc != 4 || !commands.count(argv[1])) {
    std::cerr << "usage: archiver check|hide|merge|roots OUTPUT JOB_FILE\n";
    return 2;
  }
  try {
    commands.at(argv[1])(tflibs::ReadJob(argv[2], argv[3]));
  } catch (const std::exception& error) {
    std::cerr << "tflibs: " << error.what() << ".\n";
    return 1;
  }
}
