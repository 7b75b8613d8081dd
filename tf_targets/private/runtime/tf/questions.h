// What an import asks TensorFlow's kernels and shape functions. If it leaves sizes open, the
// questions are kept, and a new shape of the inputs needs only their answers.
#ifndef TFLIBS_RUNTIME_TF_QUESTIONS_H_
#define TFLIBS_RUNTIME_TF_QUESTIONS_H_

#include "constants.h"

namespace tflibs::tf {

using Values = std::vector<engine::Value>;

// The elements of a constant of int32 or int64 that the host can read. Anything else gives none.
engine::Integers IntegersOf(const engine::Value& value);
// No later product of its sizes then overflows, nor is its rank beyond TensorFlow's.
Status CheckSize(const engine::Shape& shape);

// Its sizes may be open. So may its constant, of which it then has the sample.
struct OpenValue : engine::Value {
  int open_constant = -1;  // Its number among those.
};

using OpenValues = std::vector<OpenValue>;

struct Question {
  const Kernel* kernel;
  bool computes;  // Otherwise it asks only for the outputs' shapes.
  OpenValues inputs, outputs = {};
};

// Whatever has changed from some earlier inputs is open. That is a guess, which only decides how
// many further shapes the answers will fit.
struct Questionnaire {
  engine::Trace trace;
  OpenValues inputs;
  std::vector<Question> questions;
  int open_constants = 0;
};

// The values of all that is open, for some inputs.
class Answers {
 public:
  Answers(const Questionnaire& asked, const Placement& placement, SharedConstants* constants)
      : sizes(asked.trace), placement_(placement), constants_(*constants) {}

  // Whether the values fit, but for what is open. That gets its value.
  bool Match(const OpenValues& expected, const Values& actual);
  StatusOr<Values> Ask(const Question& question);

  engine::Binding sizes;
  std::map<int, engine::Buffer> open_constants;

 private:
  const Placement& placement_;
  SharedConstants& constants_;
};

// Asks for one import, and fills a questionnaire meanwhile.
class Asker {
 public:
  Asker(Questionnaire* asked, const Placement& placement, SharedConstants* constants)
      : asked_(*asked),
        now_(*asked, placement, constants),
        earlier_(*asked, placement, constants) {}

  // This comes first. If `earlier` are the same, nothing is open.
  const OpenValues& Start(const Values& inputs, const Values& earlier);
  StatusOr<OpenValues> Ask(Question question);

 private:
  OpenValues Open(const Values& now, const Values& earlier);
  engine::Size Open(int64_t now, int64_t earlier);

  Questionnaire& asked_;
  Answers now_, earlier_;
  // Sizes that were equal both times are taken for one.
  std::map<std::pair<int64_t, int64_t>, engine::Size> symbols_;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_QUESTIONS_H_
