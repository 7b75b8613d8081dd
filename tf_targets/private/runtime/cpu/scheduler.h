// Turns a trace's steps into actions. Each op has one function, in the file of its family, that
// either adds its actions or declines. TensorFlow's kernel then runs it.
#ifndef TFLIBS_RUNTIME_CPU_SCHEDULER_H_
#define TFLIBS_RUNTIME_CPU_SCHEDULER_H_

#include <map>

#include "products.h"
#include "schedule.h"
#include "session_state.h"

namespace tflibs::cpu {

// One step of the trace, with what its function needs to know and to do.
class Scheduler {
 public:
  using Function = bool (*)(Scheduler&);
  using Functions = std::map<absl::string_view, Function>;

  Scheduler(Trace* trace, Schedule* schedule, SessionState* session, Team* team);
  Status Run();

  const Step& step() const { return *step_; }
  const std::string& op() const { return step_->kernel->type_string(); }
  const std::vector<int>& inputs() const { return step_->inputs; }
  int output(int index = 0) const { return step_->first_output + index; }
  int output_count() const { return step_->kernel->num_outputs(); }
  const Fact& Of(int value) const { return trace_.facts[value]; }
  tensorflow::TensorShape InputShape(int index) const { return Of(inputs()[index]).shape; }
  tensorflow::TensorShape OutputShape() const { return Of(output()).shape; }
  bool IsFloat() const { return Of(output()).type == tensorflow::DT_FLOAT; }
  // Null unless that input is constant.
  const Tensor* Constant(int index) const;
  // Empty unless that input is constant.
  std::vector<int64_t> Integers(int index) const;

  template <class T>
  T Attr(const char* name) const {
    return AttrOf<T>(*step_->kernel, name);
  }

  bool is_fast() const { return session_.is_fast; }
  Schedule& schedule() { return schedule_; }
  int AddValue(Fact fact) { return trace_.Add(std::move(fact)); }

  // The step that alone reads the output, if there is one.
  const Step* OnlyUser() const;

  // Takes from the program that follows what a layer can do by itself. Its channels are innermost.
  Epilogue TakeEpilogue(int64_t channels);

  // The constant `weights` in the form that `layer` reads, or null for lack of memory. `layout`
  // tells apart the forms that the same weights may get.
  template <class Layer>
  std::shared_ptr<const Packed> Pack(const Layer& layer, int weights, const Epilogue& epilogue,
                                     std::initializer_list<int64_t> layout) {
    return PackOnce(weights, epilogue, layout, layer.PackedSize(),
                    [&](const float* from, float* to) { layer.Pack(from, epilogue, to, team_); });
  }

  // The zeros that a Pad leaves to the convolution that reads its output: for that value, the
  // Pad's input and the rows and columns before it.
  struct Padding {
    int input;
    int64_t top, left;
  };
  std::map<int, Padding> paddings;

 private:
  std::shared_ptr<const Packed> PackOnce(int weights, const Epilogue& epilogue,
                                         std::initializer_list<int64_t> layout, size_t size,
                                         absl::FunctionRef<void(const float*, float*)> pack);
  Program& ProgramFor(const Step& step);
  void AddProgram();
  Status AddKernel();

  Trace& trace_;
  Schedule& schedule_;
  SessionState& session_;
  Team& team_;
  const Step* step_ = nullptr;
  std::map<int, std::vector<const Step*>> users_;  // Null stands for the region's outputs.
  std::map<const Step*, Program> programs_;
  std::map<std::string, std::shared_ptr<const Program>> shared_programs_;  // By their bytes.
  bool out_of_memory_ = false;
};

// The families.
Scheduler::Functions Copies();
Scheduler::Functions Contractions();
Scheduler::Functions Windows();

// Adds a copy of `value` with its axes in that order, and gives the new value.
int AddTransposed(Scheduler& step, int value, const tensorflow::TensorShape& shape,
                  const std::vector<int64_t>& order);

// Adds the product of two values. It packs a constant `b` now, with the epilogue of `c` if `last`.
void AddProduct(Scheduler& step, Product product, int a, int b, int c, bool last = true);

// Whether a step is a convolution that will look for its input in `paddings`.
bool TakesPadding(const Scheduler& scheduler, const Step& step);

// In elements, for a dense tensor.
std::vector<int64_t> StridesOf(const tensorflow::TensorShape& shape);

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_SCHEDULER_H_
