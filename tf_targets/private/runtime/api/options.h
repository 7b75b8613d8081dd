/* Sets a session's device, memory and threads, without protobuf.
 *
 *   tflibs_options options = {0};
 *   options.gpus = "1";
 *   options.memory_growth = 1;
 *   tflibs_set_options(session_options, &options, status);
 */
#ifndef TFLIBS_OPTIONS_H_
#define TFLIBS_OPTIONS_H_

#include <stdint.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

/* A field that is 0 keeps TensorFlow's default. */
typedef struct tflibs_options {
  const char* gpus;       /* The GPUs to use, such as "1" or "0,2". "" is none, and NULL is all. */
  int memory_growth;      /* Take GPU memory as it is needed, not nearly all of it at the start. */
  double memory_fraction; /* The most to take of each GPU's memory, up to 1. */
  int intra_op_threads;   /* Threads that share one op's work. */
  int inter_op_threads;   /* Ops that run at once. */
  int soft_placement;     /* Run an op elsewhere if the device that the model names cannot. */
  int log_placement;      /* Log each op's device. */
  int op_by_op;           /* Fuse no ops, and record no CUDA graph. */
} tflibs_options;

/* Appends a field of a protobuf message that holds a number. */
static inline unsigned char* tflibs_put_number_(unsigned char* end, int field, uint32_t number) {
  *end++ = (unsigned char)(field << 3);
  for (; number > 127; number >>= 7) *end++ = (unsigned char)(number | 128);
  *end++ = (unsigned char)number;
  return end;
}

/* Appends one that holds fewer than 128 bytes. */
static inline unsigned char* tflibs_put_bytes_(unsigned char* end, int field, const void* bytes,
                                               size_t size) {
  *end++ = (unsigned char)(field << 3 | 2);
  *end++ = (unsigned char)size;
  return (unsigned char*)memcpy(end, bytes, size) + size;
}

/* Replaces the ConfigProto of `session_options`, as TF_SetConfig does. */
static inline void tflibs_set_options(TF_SessionOptions* session_options,
                                      const tflibs_options* options, TF_Status* status) {
  unsigned char config[256], part[127];
  unsigned char *end = config, *part_end = part;
  const char* gpus = options->gpus ? options->gpus : "";
  const char* wrong = NULL;
  uint64_t bits;
  int byte;
  if (strlen(gpus) > 100 || gpus[strspn(gpus, "0123456789,")]) {
    wrong = "tflibs_options: gpus is no list of GPUs. Fix: give their numbers, as in \"0,2\".";
  } else if (!(options->memory_fraction >= 0 && options->memory_fraction <= 1)) {
    wrong =
        "tflibs_options: memory_fraction is not between 0 and 1. Fix: give a share, such as 0.25.";
  } else if (options->intra_op_threads < 0 || options->inter_op_threads < 0) {
    wrong = "tflibs_options: a number of threads is negative. Fix: give 0 for the default.";
  }
  if (wrong) {
    TF_SetStatus(status, TF_INVALID_ARGUMENT, wrong);
    return;
  }

  /* GPUOptions: per_process_gpu_memory_fraction, allow_growth and visible_device_list. */
  memcpy(&bits, &options->memory_fraction, sizeof bits);
  *part_end++ = 1 << 3 | 1;
  for (byte = 0; byte < 8; ++byte) *part_end++ = (unsigned char)(bits >> 8 * byte);
  part_end = tflibs_put_number_(part_end, 4, options->memory_growth != 0);
  part_end = tflibs_put_bytes_(part_end, 5, gpus, strlen(gpus));
  end = tflibs_put_bytes_(end, 6, part, (size_t)(part_end - part));
  if (options->gpus && !*gpus) { /* device_count["GPU"] = 0 */
    part_end = tflibs_put_number_(tflibs_put_bytes_(part, 1, "GPU", 3), 2, 0);
    end = tflibs_put_bytes_(end, 1, part, (size_t)(part_end - part));
  }
  if (options->op_by_op) { /* graph_options.rewrite_options.remapping = OFF */
    unsigned char rewriting[2];
    tflibs_put_number_(rewriting, 14, 2);
    part_end = tflibs_put_bytes_(part, 10, rewriting, sizeof rewriting);
    end = tflibs_put_bytes_(end, 10, part, (size_t)(part_end - part));
  }
  end = tflibs_put_number_(end, 2, (uint32_t)options->intra_op_threads);
  end = tflibs_put_number_(end, 5, (uint32_t)options->inter_op_threads);
  end = tflibs_put_number_(end, 7, options->soft_placement != 0);
  end = tflibs_put_number_(end, 8, options->log_placement != 0);
  TF_SetConfig(session_options, config, (size_t)(end - config), status);
}

#endif /* TFLIBS_OPTIONS_H_ */
