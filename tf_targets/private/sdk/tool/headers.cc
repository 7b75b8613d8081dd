// Copies the headers that a job starts from, and all that they include, under one include root.
// It follows every #include in every branch, so the result holds for any compiler and any flags.
// A header that the job does not list is the system's.
#include <sys/stat.h>

#include <set>

#include "tool.h"

namespace tflibs {
namespace {

// The file that `name` means in the folder of `path`, without "." and "..".
string Beside(const string& path, const string& name) {
  Words kept;
  for (const string& part : Split(path.substr(0, path.rfind('/') + 1) + name, '/')) {
    if (part == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (part != "." && !part.empty()) {
      kept.push_back(part);
    }
  }
  string result;
  for (const string& part : kept) result += (result.empty() ? "" : "/") + part;
  return result;
}

// Where a line's #include has its opening quote or bracket, or npos.
size_t IncludeIn(const string& line) {
  size_t at = 0;
  for (const string word : {"#", "include"}) {
    at = line.find_first_not_of(" \t", at);
    if (at == string::npos || line.compare(at, word.size(), word)) return string::npos;
    at += word.size();
  }
  at = line.find_first_not_of(" \t", at);
  return at != string::npos && (line[at] == '"' || line[at] == '<') ? at : string::npos;
}

// The headers of the C API, or those of the C++ API.
struct Language {
  // The file that an #include finds through the roots, or "".
  const string& Search(const string& name, bool quoted) {
    const auto entry = searched.emplace((quoted ? '"' : '<') + name, "");
    for (size_t i = 0; entry.second && entry.first->second.empty() && i < roots.size(); ++i) {
      const string path = Beside(roots[i][1] + "/", name);
      if ((quoted || roots[i][0] == "any") && paths.count(path)) entry.first->second = path;
    }
    return entry.first->second;
  }

  // The name by which users include a file, or "" if they have none for it.
  string PublicName(const string& path) {
    for (const Words& root : roots) {
      const string folder = Beside(root[1] + "/", ""), start = folder.empty() ? "" : folder + "/";
      if (!StartsWith(path, start)) continue;
      const string name = path.substr(start.size());
      for (const string& prefix : offered) {
        if (StartsWith(name, prefix)) return name;
      }
    }
    return "";
  }

  std::vector<Words> roots;  // "any" or "quote", and a folder.
  Words offered;             // The starts of public names.
  std::set<string> paths;
  std::map<string, string> searched;
};

// A dependency's zlib.h or config.h must not hide the user's own, or that of another dependency.
string BundledName(const string& path) {
  const size_t external = path.find("external/");
  if (external == string::npos) {
    const bool generated = StartsWith(path, "bazel-out/");
    return "tflibs/bundled/" +
           path.substr(generated ? path.find('/', path.find('/', 10) + 1) + 1 : 0);
  }
  // Without what Bzlmod puts before the repository's name.
  return "tflibs/bundled/" +
         path.substr(path.find_last_of("/~+", path.find('/', external + 9) - 1) + 1);
}

class Tree {
 public:
  Tree(Job& job, const string& folder) : job_(job), folder_(folder), facts_(job.Facts()) {}

  void Copy(const string& key) {
    Language language;
    Words starts;
    for (const Words& step : Steps("root", key)) language.roots.push_back(step);
    for (const Words& step : Steps("header", key)) language.paths.insert(step[0]);
    for (const Words& step : Steps("offer", key)) language.offered.push_back(step[0]);
    const std::vector<Words> publics = Steps("public", key);
    for (const Words& step : publics) {
      language.offered.push_back(step[0]);
      const string& path = language.Search(step[0], true);
      if (!path.empty()) starts.push_back(path);
    }
    if (starts.empty() && !publics.empty()) {
      throw Refusal("no public header, such as " + publics[0][0] +
                    ", is among the headers. Fix: name theirs in `sdk_api`");
    }
    // Without a list, every file that a public name leads to is a start.
    for (const string& path : language.paths) {
      const string name = publics.empty() ? language.PublicName(path) : "";
      if (!name.empty()) starts.push_back(language.Search(name, true));
    }
    for (const string& path : starts) Reach(language, path);
    for (; copied_ < reached_.size(); ++copied_) {
      const string path = reached_[copied_], name = names_[path];
      const string text = WithOurIncludes(language, path, name);
      Write(folder_ + "/" + name, key == "cc" ? Wrapped(name, text) : text);
    }
  }

 private:
  std::vector<Words> Steps(const string& kind, const string& key) {
    std::vector<Words> steps;
    for (const Words& step : job_.steps[kind]) {
      if (step[0] == key) steps.emplace_back(step.begin() + 1, step.end());
    }
    return steps;
  }

  // Gives a file its name in the copy.
  const string& Reach(Language& language, const string& path) {
    string& name = names_[path];
    if (!name.empty()) return name;
    struct stat status;
    if (stat(path.c_str(), &status) || !S_ISREG(status.st_mode)) {
      throw Refusal("cannot read " + path + ". Fix: declare headers as files, not as folders");
    }
    for (const string& choice : {language.PublicName(path), BundledName(path)}) {
      if (choice.empty()) continue;
      const auto owner = owners_.emplace(choice, path);
      if (owner.second) reached_.push_back(path);
      if (owner.second || Read(owner.first->second) == Read(path)) return name = choice;
    }
    throw Refusal(owners_[BundledName(path)] + " and " + path +
                  " differ, and are included by one name. Fix: rename one");
  }

  // A header's text, in which each #include leads to the copy of the file that it meant.
  string WithOurIncludes(Language& language, const string& path, const string& name) {
    string text;
    for (string& line : Split(Read(path), '\n')) {
      const size_t open = IncludeIn(line);
      const bool quoted = open != string::npos && line[open] == '"';
      const size_t close = open == string::npos ? open : line.find(quoted ? '"' : '>', open + 1);
      if (close != string::npos) {
        const string wanted = line.substr(open + 1, close - open - 1);
        const bool beside = quoted && language.paths.count(Beside(path, wanted));
        const string found = beside ? Beside(path, wanted) : language.Search(wanted, quoted);
        const string& ours = found.empty() ? found : Reach(language, found);
        if (!ours.empty() && ours != Beside(beside ? name : "", wanted)) {
          line.replace(open, close - open + 1, '"' + ours + '"');
        }
      }
      text += line + "\n";
    }
    return text;
  }

  // Layouts and inline functions depend on NDEBUG, so a header must see it as the library did. The
  // outermost one switches it and `assert`, and switches both back for the user's own code.
  string Wrapped(const string& name, const string& text) {
    bool checked = false;
    for (const Words& step : job_.steps["check"]) {
      checked |= StartsWith(name, step[0]) && name.rfind(".h") == name.size() - 2;
    }
    return string(
               "#pragma push_macro(\"TFLIBS_SWITCHED\")  /* Added by tflibs, up to #line. */\n") +
           "#undef TFLIBS_SWITCHED\n" +
           (facts_["ndebug"] == "1"
                ? "#ifndef NDEBUG\n#pragma push_macro(\"NDEBUG\")\n#define NDEBUG\n"
                : "#ifdef NDEBUG\n#pragma push_macro(\"NDEBUG\")\n#undef NDEBUG\n") +
           "#define TFLIBS_SWITCHED\n#include <assert.h>\n#endif\n" +
           (checked ? "#include \"tensorflow/tflibs_check.h\"\n" : "") + "#line 1\n" +
           text.substr(StartsWith(text, "\xEF\xBB\xBF") ? 3 : 0) +
           "\n#ifdef TFLIBS_SWITCHED  /* Added by tflibs. */\n#pragma pop_macro(\"NDEBUG\")\n"
           "#include <assert.h>\n#endif\n#pragma pop_macro(\"TFLIBS_SWITCHED\")\n";
  }

  Job& job_;
  const string folder_;
  std::map<string, string> facts_;
  std::map<string, string> names_;   // For each path, its name in the copy.
  std::map<string, string> owners_;  // For each such name, the path that it is copied from.
  Words reached_;
  size_t copied_ = 0;
};

}  // namespace

void CopyHeaders(Job& job, const string& output) {
  Create(output + "/");
  Tree tree(job, output);
  for (const char* language : {"c", "cc"}) tree.Copy(language);
}

}  // namespace tflibs
