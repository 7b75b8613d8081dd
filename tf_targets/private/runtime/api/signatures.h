/* Reads the signatures of a serialised MetaGraphDef, without protobuf. Include tflibs/model.h. */
#ifndef TFLIBS_SIGNATURES_H_
#define TFLIBS_SIGNATURES_H_

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

/* One input or output of a signature. */
typedef struct tflibs_tensor_info {
  const char* key;
  const char* name;     /* In the graph, such as "x:0". "" for a sparse or a ragged tensor. */
  TF_DataType type;     /* 0 if the model does not say. */
  int rank;             /* -1 if any will do. */
  const int64_t* shape; /* -1 where any size will do. */
} tflibs_tensor_info;

/* Its inputs and its outputs are sorted by key. */
typedef struct tflibs_signature {
  const char* key;
  int input_count, output_count;
  const tflibs_tensor_info *inputs, *outputs;
} tflibs_signature;

/* Names that end in an underscore are private. */

typedef union tflibs_block_ {
  union tflibs_block_* next;
  int64_t alignment;
} tflibs_block_;

/* Memory that is freed all at once. After a failure, what was read must not be used. */
typedef struct tflibs_arena_ {
  tflibs_block_* blocks;
  int failed;
} tflibs_arena_;

typedef struct tflibs_bytes_ {
  const unsigned char* data;
  size_t size;
} tflibs_bytes_;

/* A field of a message. `bytes.data` is NULL unless it holds text or a message. */
typedef struct tflibs_field_ {
  uint64_t value;
  tflibs_bytes_ bytes;
} tflibs_field_;

static inline void* tflibs_allocate_(tflibs_arena_* arena, size_t count, size_t size) {
  tflibs_block_* block = NULL;
  if (count < (size_t)INT32_MAX / size) {
    block = (tflibs_block_*)calloc(1, sizeof *block + count * size);
  }
  if (!block) {
    arena->failed = 1;
    return NULL;
  }
  block->next = arena->blocks;
  arena->blocks = block;
  return block + 1;
}

static inline void tflibs_free_arena_(tflibs_arena_* arena) {
  while (arena->blocks) {
    tflibs_block_* next = arena->blocks->next;
    free(arena->blocks);
    arena->blocks = next;
  }
}

static inline const char* tflibs_copy_text_(tflibs_arena_* arena, const void* text, size_t size) {
  char* copy = (char*)tflibs_allocate_(arena, size + 1, 1);
  if (copy && size) memcpy(copy, text, size);
  return copy ? copy : "";
}

static inline uint64_t tflibs_read_varint_(tflibs_arena_* arena, tflibs_bytes_* rest) {
  uint64_t value = 0;
  int shift;
  for (shift = 0; shift < 64 && rest->size; shift += 7) {
    const unsigned char byte = *rest->data++;
    --rest->size;
    value |= (uint64_t)(byte & 127) << shift;
    if (byte < 128) return value;
  }
  arena->failed = 1;
  return 0;
}

/* Moves `rest` past the next field with that number. Returns 0 if there is none. */
static inline int tflibs_next_field_(tflibs_arena_* arena, tflibs_bytes_* rest, unsigned number,
                                     tflibs_field_* field) {
  while (rest->size && !arena->failed) {
    const uint64_t tag = tflibs_read_varint_(arena, rest);
    tflibs_field_ found = {0, {NULL, 0}};
    uint64_t size = 0;
    switch (tag & 7) {
      case 0: found.value = tflibs_read_varint_(arena, rest); break;
      case 1: size = 8; break;
      case 2: size = tflibs_read_varint_(arena, rest); break;
      case 5: size = 4; break;
      default: arena->failed = 1;
    }
    if (size > rest->size) arena->failed = 1;
    if (arena->failed) break;
    if ((tag & 7) == 2) {
      found.bytes.data = rest->data;
      found.bytes.size = (size_t)size;
    }
    rest->data += size;
    rest->size -= (size_t)size;
    if (tag >> 3 == number) {
      *field = found;
      return 1;
    }
  }
  return 0;
}

static inline tflibs_field_ tflibs_last_field_(tflibs_arena_* arena, tflibs_bytes_ message,
                                               unsigned number) {
  tflibs_field_ field = {0, {NULL, 0}};
  while (tflibs_next_field_(arena, &message, number, &field)) continue;
  return field;
}

static inline size_t tflibs_count_fields_(tflibs_arena_* arena, tflibs_bytes_ message,
                                          unsigned number) {
  tflibs_field_ field;
  size_t count = 0;
  while (tflibs_next_field_(arena, &message, number, &field)) ++count;
  return count;
}

static inline const char* tflibs_text_field_(tflibs_arena_* arena, tflibs_bytes_ message,
                                             unsigned number) {
  const tflibs_bytes_ text = tflibs_last_field_(arena, message, number).bytes;
  return tflibs_copy_text_(arena, text.data, text.size);
}

/* Both structs start with their key. */
static inline int tflibs_compare_keys_(const void* left, const void* right) {
  return strcmp(*(const char* const*)left, *(const char* const*)right);
}

/* TensorInfo: name = 1, dtype = 2, tensor_shape = 3. The shape: dim = 2, unknown_rank = 3. */
static inline void tflibs_read_tensor_(tflibs_arena_* arena, tflibs_bytes_ message,
                                       tflibs_tensor_info* info) {
  /* A reference type is 100 more than the type that it refers to. */
  const uint64_t type = tflibs_last_field_(arena, message, 2).value % 100;
  tflibs_bytes_ shape = tflibs_last_field_(arena, message, 3).bytes;
  tflibs_field_ dimension;
  int64_t* sizes;
  info->name = tflibs_text_field_(arena, message, 1);
  info->type = (TF_DataType)(type < 32 ? type : 0);
  info->rank = -1;
  if (!shape.data || tflibs_last_field_(arena, shape, 3).value) return;
  sizes = (int64_t*)tflibs_allocate_(arena, tflibs_count_fields_(arena, shape, 2), sizeof *sizes);
  info->shape = sizes;
  for (info->rank = 0; tflibs_next_field_(arena, &shape, 2, &dimension); ++info->rank) {
    const uint64_t size = tflibs_last_field_(arena, dimension.bytes, 1).value;
    sizes[info->rank] = size >> 63 ? -1 : (int64_t)size;
  }
}

/* A map is a repeated entry: key = 1, value = 2. */
static inline const tflibs_tensor_info* tflibs_read_tensors_(tflibs_arena_* arena,
                                                             tflibs_bytes_ signature,
                                                             unsigned number, int* count) {
  tflibs_tensor_info* infos = (tflibs_tensor_info*)tflibs_allocate_(
      arena, tflibs_count_fields_(arena, signature, number), sizeof *infos);
  tflibs_field_ entry;
  for (*count = 0; tflibs_next_field_(arena, &signature, number, &entry); ++*count) {
    infos[*count].key = tflibs_text_field_(arena, entry.bytes, 1);
    tflibs_read_tensor_(arena, tflibs_last_field_(arena, entry.bytes, 2).bytes, &infos[*count]);
  }
  if (infos) qsort(infos, (size_t)*count, sizeof *infos, tflibs_compare_keys_);
  return infos;
}

/* MetaGraphDef: signature_def = 5. SignatureDef: inputs = 1, outputs = 2. */
static inline const tflibs_signature* tflibs_read_signatures_(tflibs_arena_* arena,
                                                              tflibs_bytes_ graph, int* count) {
  tflibs_signature* signatures = (tflibs_signature*)tflibs_allocate_(
      arena, tflibs_count_fields_(arena, graph, 5), sizeof *signatures);
  tflibs_field_ entry;
  for (*count = 0; tflibs_next_field_(arena, &graph, 5, &entry);) {
    const tflibs_bytes_ message = tflibs_last_field_(arena, entry.bytes, 2).bytes;
    tflibs_signature* signature = &signatures[*count];
    signature->key = tflibs_text_field_(arena, entry.bytes, 1);
    /* These are the loader's own. */
    if (!strcmp(signature->key, "__saved_model_init_op")) continue;
    if (!strcmp(signature->key, "__saved_model_train_op")) continue;
    signature->inputs = tflibs_read_tensors_(arena, message, 1, &signature->input_count);
    signature->outputs = tflibs_read_tensors_(arena, message, 2, &signature->output_count);
    ++*count;
  }
  if (signatures) qsort(signatures, (size_t)*count, sizeof *signatures, tflibs_compare_keys_);
  return signatures;
}

#endif /* TFLIBS_SIGNATURES_H_ */
