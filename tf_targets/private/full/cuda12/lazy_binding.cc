// Defines every function of NVIDIA's libraries, so that a program links without them and starts
// without them. TensorFlow's own stubs spell out CUDA 10's signatures; these know only names. Each
// function jumps through a slot, which its first call fills, as the dynamic linker would.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string>

#include "third_party/gpus/cuda/include/cuda.h"
#include "third_party/gpus/cuda/include/tflibs/libraries.h"
#include "third_party/gpus/cuda/include/tflibs/loader.h"

#ifndef __x86_64__
#error "The port to CUDA 12 is for x86-64. Fix: run `tflibs gen --cuda 10.0`."
#endif

namespace tflibs {
namespace cuda {
namespace {

enum Severity { kWarning = 1, kError = 2 };

// Once for each text, and as quiet as TensorFlow's own log.
void Log(Severity severity, const std::string& line) {
  static std::mutex* const mutex = new std::mutex;
  static std::set<std::string>* const logged = new std::set<std::string>;
  const char* level = std::getenv("TF_CPP_MIN_LOG_LEVEL");
  const std::lock_guard<std::mutex> lock(*mutex);
  if ((level ? std::atoi(level) : 0) <= severity && logged->insert(line).second) {
    std::fprintf(stderr, "%s\n", line.c_str());
  }
}

// TFLIBS_FUNCTION lays these out.
struct Slot {
  void* target;
  const char* library;
  const char* name;
  void* stand_in;
};

}  // namespace

bool HasDriver() {
  static const std::string* const obstacle = new std::string(StartDriver(CUDA_VERSION));
  if (!obstacle->empty()) Log(kWarning, *obstacle);
  return obstacle->empty();
}

}  // namespace cuda
}  // namespace tflibs

#pragma GCC visibility push(hidden)
extern "C" {

// What a function that cannot be loaded returns, by its type: the library's own code for
// "not initialised", or for cuFFT "setup failed".
int tflibs_cuda_status() { return 1; }
int tflibs_cuda_cufftResult() { return 7; }
int tflibs_cuda_curandStatus_t() { return 101; }
const char* tflibs_cuda_text() { return "the library is not loaded"; }
std::uintptr_t tflibs_cuda_zero() { return 0; }

// Threads may race here, and then store the same address.
void* tflibs_cuda_resolve(void* address) {
  using namespace tflibs::cuda;
  Slot& slot = *static_cast<Slot*>(address);
  std::string problem;
  void* library = Load(slot.library, CUDA_VERSION, &problem);
  void* target = library ? dlsym(library, slot.name) : nullptr;
  if (library && !target) {
    problem = std::string("tflibs: this machine's lib") + slot.library + " has no " + slot.name +
              ". Fix: install " + FileName(slot.library, HeaderMajor(slot.library, CUDA_VERSION)) +
              ", and add its folder to LD_LIBRARY_PATH.";
  }
  if (!target) {
    Log(kError, problem);
    return slot.stand_in;
  }
  __atomic_store_n(&slot.target, target, __ATOMIC_RELEASE);
  return target;
}

}  // extern "C"
#pragma GCC visibility pop

// Takes the slot in r11, and keeps every register that can hold an argument. After the return
// address and 184 bytes, the stack is aligned for the call.
asm(R"(
  .pushsection .text.tflibs_cuda_bind,"ax",@progbits
  .macro tflibs_arguments save
    .set offset, 0
    .irp register, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
      .if \save; movaps %\register, offset(%rsp); .else; movaps offset(%rsp), %\register; .endif
      .set offset, offset + 16
    .endr
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
      .if \save; movq %\register, offset(%rsp); .else; movq offset(%rsp), %\register; .endif
      .set offset, offset + 8
    .endr
  .endm
tflibs_cuda_bind:
  .cfi_startproc
  subq $184, %rsp
  .cfi_adjust_cfa_offset 184
  tflibs_arguments 1
  movq %r11, %rdi
  call tflibs_cuda_resolve
  movq %rax, %r11
  tflibs_arguments 0
  addq $184, %rsp
  .cfi_adjust_cfa_offset -184
  jmp *%r11
  .cfi_endproc
  .popsection

  .macro tflibs_function library, name, stand_in
    .pushsection .rodata.str1.1,"aMS",@progbits,1
1:  .string "\library"
2:  .string "\name"
    .section .data.rel.\name,"aw",@progbits
    .balign 8
3:  .quad tflibs_cuda_bind, 1b, 2b, tflibs_cuda_\stand_in
    .section .text.\name,"ax",@progbits
    .globl \name
    .hidden \name
    .type \name, @function
\name:
    leaq 3b(%rip), %r11
    jmp *(%r11)
    .size \name, . - \name
    .popsection
  .endm
)"
#define TFLIBS_FUNCTION(library, name, stand_in) \
  "tflibs_function " #library ", " #name ", " #stand_in "\n"
// toolkit.sh lists them from NVIDIA's headers.
#include "third_party/gpus/cuda/include/tflibs/functions.inc"
);
