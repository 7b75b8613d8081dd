// Runs fused programs, a few hundred elements at a time, so that they stay in the nearest cache.
#ifndef TFLIBS_RUNTIME_CPU_PROGRAMS_H_
#define TFLIBS_RUNTIME_CPU_PROGRAMS_H_

#include "../primitives.h"
#include "team.h"

namespace tflibs::cpu {

// Whether a program may have it. TensorFlow's kernel is left the rest.
bool CanRun(const Trace& trace, const Primitive& primitive);
bool SuitsRows(uint32_t length, uint32_t count);

// The program of a step whose op is kProgramOp.
const Program& ProgramOf(const Step& step);

// Whether each index of the program is that of the tensor.
bool IsDirect(const Program& program, const Access& access);

void RunProgram(const Program& program, const float* const* inputs, float* output, Team& team);

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_PROGRAMS_H_
