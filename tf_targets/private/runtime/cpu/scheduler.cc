#include "scheduler.h"

#include <cmath>
#include <cstring>

#include "programs.h"

namespace tflibs::cpu {
namespace {

bool operator==(Source a, Source b) { return a.kind == b.kind && a.index == b.index; }

// The one instruction that reads a source, if it is read once.
Instruction* OnlyReader(Program& program, Source source) {
  Instruction* reader = nullptr;
  int reads = 0;
  for (int i = 0; i < program.instruction_count; ++i) {
    Instruction& each = program.instructions[i];
    reads += (each.a == source) + (each.b == source);
    if (each.a == source || each.b == source) reader = &each;
  }
  return reads == 1 ? reader : nullptr;
}

// Makes the epilogue do what an instruction does with the layer's result and with `other`, which
// has a value for each channel. `first` says whether the result is its first operand.
bool Absorb(Opcode opcode, bool first, const std::vector<float>& other, Epilogue* epilogue) {
  if (!std::all_of(other.begin(), other.end(), [](float each) { return std::isfinite(each); }))
    return false;
  Bounds& bounds = epilogue->bounds;
  if (opcode == Opcode::kMax || opcode == Opcode::kMin || (opcode == Opcode::kClamp && first)) {
    if (std::count(other.begin(), other.end(), other[0]) != other.size()) return false;
    const float least = opcode == Opcode::kMax ? other[0] : opcode == Opcode::kMin ? -INFINITY : 0;
    const float most = opcode == Opcode::kMax ? INFINITY : other[0];
    for (float* bound : {&bounds.min, &bounds.max})
      *bound = std::min(std::max(*bound, least), most);
    return true;
  }
  const bool affine =
      opcode == Opcode::kAdd || opcode == Opcode::kMul || (opcode == Opcode::kSub && first);
  if (!affine || bounds.min > -INFINITY || bounds.max < INFINITY) return false;
  for (size_t c = 0; c < other.size(); ++c) {
    if (opcode == Opcode::kMul) {
      epilogue->scale[c] *= other[c];
      epilogue->bias[c] *= other[c];
    } else {
      epilogue->bias[c] += opcode == Opcode::kAdd ? other[c] : -other[c];
    }
  }
  return true;
}

}  // namespace

std::vector<int64_t> StridesOf(const tensorflow::TensorShape& shape) {
  std::vector<int64_t> strides(shape.dims(), 1);
  for (int axis = shape.dims() - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * shape.dim_size(axis);
  return strides;
}

Scheduler::Scheduler(Trace* trace, Schedule* schedule, SessionState* session, Team* team)
    : trace_(*trace), schedule_(*schedule), session_(*session), team_(*team) {
  for (int output : trace_.outputs) users_[output].push_back(nullptr);
  for (const Step& step : trace_.steps) {
    for (int input : step.inputs) users_[input].push_back(&step);
  }
}

Status Scheduler::Run() {
  static const Functions* const functions = [] {
    auto* all = new Functions;
    for (Functions family : {Copies(), Contractions(), Windows()}) all->merge(family);
    return all;
  }();
  const auto has_elements = [&](int value) { return Of(value).shape.num_elements() > 0; };
  for (const Step& step : trace_.steps) {
    step_ = &step;
    const auto function = functions->find(op());
    // TensorFlow's kernels know best what empty tensors give. A scalar's shape is an empty one.
    const bool plain = has_elements(output()) && (inputs().empty() || has_elements(inputs()[0]));
    if (op() == kProgramOp) {
      AddProgram();
    } else if (function == functions->end() || !plain || !function->second(*this)) {
      TF_RETURN_IF_ERROR(AddKernel());
    }
    if (out_of_memory_) return tensorflow::errors::ResourceExhausted("no memory for the weights");
  }
  schedule_.Finish();
  return tensorflow::OkStatus();
}

const Tensor* Scheduler::Constant(int index) const {
  return Of(inputs()[index]).constant ? &trace_.values[inputs()[index]].tensor : nullptr;
}

std::vector<int64_t> Scheduler::Integers(int index) const {
  return Constant(index) ? IntegersOf(*Constant(index)) : std::vector<int64_t>();
}

const Step* Scheduler::OnlyUser() const {
  const auto users = users_.find(output());
  return users != users_.end() && users->second.size() == 1 ? users->second[0] : nullptr;
}

Program& Scheduler::ProgramFor(const Step& step) {
  return programs_.try_emplace(&step, ProgramOf(step)).first->second;
}

Epilogue Scheduler::TakeEpilogue(int64_t channels) {
  Epilogue epilogue(channels);
  const Step* const user = OnlyUser();
  if (!user || user->kernel->type_string() != kProgramOp) return epilogue;
  Program& program = ProgramFor(*user);
  const uint8_t load = absl::c_find(user->inputs, output()) - user->inputs.begin();
  if (!IsDirect(program, program.loads[load])) return epilogue;

  const auto per_channel = [&](Source source, float number) -> std::vector<float> {
    if (source.kind == Source::kNumber) return std::vector<float>(channels, number);
    if (source.kind != Source::kLoad || !Of(user->inputs[source.index]).constant) return {};
    const Tensor& tensor = trace_.values[user->inputs[source.index]].tensor;
    const float* const values = static_cast<const float*>(tensor.data());
    if (tensor.NumElements() == 1) return std::vector<float>(channels, *values);
    const Axis innermost = program.loads[source.index].axes[0];
    if (tensor.NumElements() != channels || !(innermost == Axis{uint32_t(channels), 1})) return {};
    return {values, values + channels};
  };
  Source result{Source::kLoad, load};
  while (Instruction* const next = OnlyReader(program, result)) {
    if (next->opcode != Opcode::kCopy) {
      const bool first = next->a == result;
      const std::vector<float> other = per_channel(first ? next->b : next->a, next->number);
      if (other.empty() || !Absorb(next->opcode, first, other, &epilogue)) break;
      *next = {Opcode::kCopy, result};
    }
    result = {Source::kResult, uint8_t(next - program.instructions)};
  }
  return epilogue;
}

std::shared_ptr<const Packed> Scheduler::PackOnce(
    int weights, const Epilogue& epilogue, std::initializer_list<int64_t> layout, size_t size,
    absl::FunctionRef<void(const float*, float*)> pack) {
  const Tensor& source = trace_.values[weights].tensor;
  std::string name = absl::StrCat(absl::Hex(source.data()), " ", absl::StrJoin(layout, ","), " ");
  for (const std::vector<float>* each : {&epilogue.scale, &epilogue.bias})
    name.append(reinterpret_cast<const char*>(each->data()), each->size() * sizeof(float));
  const auto packed = session_.PackOnce(name, source, size, [&](float* to) {
    pack(static_cast<const float*>(source.data()), to);
    return !team_.RanOutOfMemory();
  });
  out_of_memory_ |= !packed;
  return packed;
}

void Scheduler::AddProgram() {
  const Program program = ProgramFor(*step_);
  programs_.erase(step_);
  Source source{Source::kResult, uint8_t(program.instruction_count - 1)};
  while (source.kind == Source::kResult &&
         program.instructions[source.index].opcode == Opcode::kCopy)
    source = program.instructions[source.index].a;
  const bool in_order = IsDirect(program, program.store) && !program.one_per_row;
  if (in_order && source.kind == Source::kLoad && IsDirect(program, program.loads[source.index])) {
    schedule_.Alias(output(), inputs()[source.index]);
    return;
  }

  std::vector<Address> from;
  for (int input : inputs()) from.push_back(schedule_.Read(input));
  const Address to = schedule_.Write(output());
  for (size_t i = 0; in_order && i < from.size(); ++i) {
    bool only_directly = true;
    for (size_t j = 0; j < from.size(); ++j) {
      only_directly &= from[j].block != from[i].block ||
                       (!from[j].offset && IsDirect(program, program.loads[j]));
    }
    if (only_directly) schedule_.MayOverwrite(to, inputs()[i]);
  }
  // The rounds of a loop share one copy.
  std::shared_ptr<const Program>& known =
      shared_programs_[std::string(reinterpret_cast<const char*>(&program), sizeof program)];
  if (!known) known = std::make_shared<Program>(program);
  schedule_.Add([from, to, shared = known](const Frame& frame) {
    const float* operands[Program::kMostLoads];
    for (size_t i = 0; i < from.size(); ++i) operands[i] = frame.At(from[i]);
    RunProgram(*shared, operands, frame.At(to), frame.team);
    return true;
  });
}

Status Scheduler::AddKernel() {
  // The tracer has given these steps other inputs than their kernels take.
  if (absl::StartsWith(op(), "TensorList") ||
      (op() == "ResourceGather" && Of(inputs()[0]).type != tensorflow::DT_RESOURCE)) {
    return tensorflow::errors::Unimplemented(op(), " of an empty tensor");
  }
  struct Port {
    int index;
    Fact fact;
    Address address;
  };
  std::vector<Port> read, written;
  Values given(inputs().size() + output_count());
  Step step{step_->kernel, {}, int(inputs().size())};
  for (int i = 0; i < inputs().size(); ++i) {
    step.inputs.push_back(i);
    if (Constant(i)) {
      given[i].tensor = *Constant(i);
    } else {
      read.push_back({i, Of(inputs()[i]), schedule_.Read(inputs()[i])});
    }
  }
  for (int i = 0; i < output_count(); ++i) {
    if (users_.count(output(i)))
      written.push_back({step.first_output + i, Of(output(i)), schedule_.Adopt(output(i))});
  }
  schedule_.Add([=](const Frame& frame) {
    Values values = given;
    size_t bytes = 0;
    for (const Port& port : read) {
      values[port.index].tensor = View(port.fact, frame.At(port.address));
      bytes += BytesOf(port.fact);
    }
    if (frame.team.ThreadsFor(bytes) > 1) frame.team.Dismiss();
    if (!RunSteps(frame.place, {step}, std::vector<bool>(values.size(), true), &values).ok())
      return false;
    for (const Port& port : written) {
      const Tensor& tensor = values[port.index].tensor;
      if (tensor.shape() != port.fact.shape || tensor.dtype() != port.fact.type) return false;
      // A kernel may give part of an input, whose place in the arena will be used again.
      const char* const data = static_cast<const char*>(tensor.data());
      const bool borrowed = absl::c_any_of(read, [&](const Port& input) {
        const char* const start = frame.At<char>(input.address);
        return data >= start && data < start + BytesOf(input.fact);
      });
      Tensor own = tensor;
      if (borrowed) {
        if (!frame.place.outer->allocate_temp(tensor.dtype(), tensor.shape(), &own).ok())
          return false;
        std::memcpy(own.data(), data, BytesOf(port.fact));
      }
      frame.Keep(port.address, std::move(own));
    }
    return true;
  });
  return tensorflow::OkStatus();
}

}  // namespace tflibs::cpu
