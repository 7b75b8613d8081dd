// Stands in for nvcc's host compiler, and removes explicit template instantiations from what that
// compiler preprocesses. TensorFlow's CUDA files instantiate every kernel for every type, which
// takes minutes a file, and no macro chooses among them.
//
//   TFLIBS_HOST_COMPILER   the real compiler
//   TFLIBS_DROPPED_WORDS   an instantiation goes if one of these is its template or in its
//   arguments
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Token {
  size_t start;
  std::string text;
};

bool InWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

// Splits preprocessed C++ into words, literals and single signs. Directives are skipped.
class Lexer {
 public:
  explicit Lexer(const std::string& source) : source_(source) {}

  // Its text is empty at the end.
  Token Next() {
    while (at_ < source_.size() &&
           (std::isspace(static_cast<unsigned char>(source_[at_])) || source_[at_] == '#')) {
      if (source_[at_++] == '#') SkipPast("\n");
    }
    const size_t start = at_;
    if (at_ == source_.size()) return {start, ""};
    const char first = source_[at_++];
    if (first == '"' || first == '\'') {
      while (at_ < source_.size() && source_[at_] != first) at_ += source_[at_] == '\\' ? 2 : 1;
      at_ = std::min(at_ + 1, source_.size());
    } else if (InWord(first)) {
      const bool number = std::isdigit(static_cast<unsigned char>(first));
      while (InWord(source_[at_]) || (number && source_[at_] == '\'')) ++at_;
      if (source_[at_ - 1] == 'R' && source_[at_] == '"') {
        SkipPast(")" + source_.substr(at_ + 1, source_.find('(', at_) - at_ - 1) + "\"");
      }
    }
    return {start, source_.substr(start, at_ - start)};
  }

 private:
  void SkipPast(const std::string& end) {
    const size_t found = source_.find(end, at_);
    at_ = found == std::string::npos ? source_.size() : found + end.size();
  }

  const std::string& source_;
  size_t at_ = 0;
};

// Looks from the template's name to its parameters, so neither those nor the result count. One
// whose arguments are deduced names nothing.
bool Names(const std::vector<Token>& statement, const std::set<std::string>& words) {
  int depth = 0;
  bool named = false;
  for (size_t i = 1; i + 1 < statement.size(); ++i) {
    const std::string& text = statement[i].text;
    if (text == "(" && depth == 0) break;
    depth += (text == "<") - (text == ">");
    named = named || statement[i + 1].text == "<";
    if (named && words.count(text)) return true;
  }
  return false;
}

// Blanks the statements, so that all else keeps its line.
void Filter(const std::set<std::string>& words, std::string* source) {
  Lexer lexer(*source);
  std::string previous = ";";
  for (Token token = lexer.Next(); !token.text.empty();
       previous = token.text, token = lexer.Next()) {
    if (token.text != "template" || (previous != ";" && previous != "{" && previous != "}"))
      continue;
    std::vector<Token> statement = {token};
    token = lexer.Next();
    if (token.text == "<") continue;
    for (; token.text != ";" && !token.text.empty(); token = lexer.Next())
      statement.push_back(token);
    if (!Names(statement, words)) continue;
    for (const Token& each : statement)
      source->replace(each.start, each.text.size(), each.text.size(), ' ');
  }
}

bool FilterFile(const char* path, const char* listed) {
  std::istringstream list(listed);
  const std::set<std::string> words{std::istream_iterator<std::string>(list), {}};
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  std::string source = content.str();
  Filter(words, &source);
  return static_cast<bool>(std::ofstream(path) << source << std::flush);
}

}  // namespace

int main(int argc, char** argv) {
  const char* words = std::getenv("TFLIBS_DROPPED_WORDS");
  argv[0] = std::getenv("TFLIBS_HOST_COMPILER");
  pid_t child;
  int status;
  if (!words || !argv[0] || posix_spawnp(&child, argv[0], nullptr, nullptr, argv, environ) ||
      waitpid(child, &status, 0) < 0) {
    std::fprintf(stderr, "tflibs: cannot run the host compiler %s\n", argv[0] ? argv[0] : "");
    return 1;
  }
  if (status) return WIFEXITED(status) ? WEXITSTATUS(status) : 1;

  bool preprocessed = false;
  const char* output = nullptr;
  for (int i = 1; i < argc; ++i) {
    if (!std::strcmp(argv[i], "-E")) preprocessed = true;
    if (!std::strcmp(argv[i - 1], "-o")) output = argv[i];
  }
  if (!preprocessed || !output || FilterFile(output, words)) return 0;
  std::perror(output);
  return 1;
}
