/* Opens a SavedModel, and runs its signatures by their keys.
 *
 *   TF_Status* status = TF_NewStatus();
 *   tflibs_model* model = tflibs_open("model", NULL, status);
 *   tflibs_value x = {"x", tflibs_tensor(TF_FLOAT, shape, 2, values, 4, status)}, y = {"y", NULL};
 *   if (!tflibs_run(model, NULL, &x, 1, &y, 1, status)) puts(TF_Message(status));
 *
 * It is C99, is all in headers, and calls only TensorFlow's C API. A function that fails returns
 * NULL or 0, and leaves the cause in `status`. Any number of threads may share a model, each with
 * its own status.
 */
#ifndef TFLIBS_MODEL_H_
#define TFLIBS_MODEL_H_

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"
#include "tflibs/message.h"
#include "tflibs/options.h"
#include "tflibs/signatures.h"
#include "tflibs/tensor.h"

/* Its fields are for reading, and are valid until `tflibs_close`. */
typedef struct tflibs_model {
  int signature_count;
  const tflibs_signature* signatures; /* Sorted by key. */
  TF_Session* session;
  TF_Graph* graph;

  tflibs_arena_ arena_;
  /* For a model from memory. */
  void (*delete_files_)(struct tflibs_model*);
  const char** paths_;
} tflibs_model;

/* A NULL key means the signature's only input, or its only output. */
typedef struct tflibs_value {
  const char* key;
  TF_Tensor* tensor;
} tflibs_value;

/* Frees a model, once no thread runs it. Its outputs stay valid. `model` may be NULL. */
static inline void tflibs_close(tflibs_model* model) {
  if (!model) return;
  if (model->session) {
    TF_Status* status = TF_NewStatus();
    TF_CloseSession(model->session, status);
    TF_DeleteSession(model->session, status);
    TF_DeleteStatus(status);
  }
  if (model->graph) TF_DeleteGraph(model->graph);
  if (model->delete_files_) model->delete_files_(model);
  tflibs_free_arena_(&model->arena_);
  free(model);
}

static inline tflibs_model* tflibs_new_model_(TF_Status* status) {
  tflibs_model* model = (tflibs_model*)calloc(1, sizeof *model);
  TF_SetStatus(status, TF_OK, "");
  if (!model) tflibs_out_of_memory_(status);
  return model;
}

/* Returns the model, or closes it. */
static inline tflibs_model* tflibs_load_(tflibs_model* model, const char* folder,
                                         const char* const* tags, int tag_count,
                                         const tflibs_options* options, TF_Status* status) {
  TF_SessionOptions* session_options = TF_NewSessionOptions();
  TF_Buffer* meta_graph = TF_NewBuffer();
  model->graph = TF_NewGraph();
  if (options) tflibs_set_options(session_options, options, status);
  if (TF_GetCode(status) == TF_OK) {
    model->session = TF_LoadSessionFromSavedModel(session_options, NULL, folder, tags, tag_count,
                                                  model->graph, meta_graph, status);
  }
  if (TF_GetCode(status) == TF_OK) {
    const tflibs_bytes_ bytes = {(const unsigned char*)meta_graph->data, meta_graph->length};
    model->signatures = tflibs_read_signatures_(&model->arena_, bytes, &model->signature_count);
    if (model->arena_.failed) {
      tflibs_fail_(status, TF_DATA_LOSS,
                   "Cannot read the signatures of %s. Fix: export the model again.", folder);
    }
  }
  TF_DeleteBuffer(meta_graph);
  TF_DeleteSessionOptions(session_options);
  if (TF_GetCode(status) == TF_OK) return model;
  tflibs_close(model);
  return NULL;
}

/* Opens the graph with these tags, which `tflibs inspect` lists. `options` may be NULL. */
static inline tflibs_model* tflibs_open_tagged(const char* folder, const char* const* tags,
                                               int tag_count, const tflibs_options* options,
                                               TF_Status* status) {
  tflibs_model* model;
  if (!folder) {
    tflibs_fail_(status, TF_INVALID_ARGUMENT, "No folder is given. Fix: name a SavedModel's.");
    return NULL;
  }
  model = tflibs_new_model_(status);
  return model ? tflibs_load_(model, folder, tags, tag_count, options, status) : NULL;
}

/* Opens a SavedModel's folder, with the usual tag "serve". `options` may be NULL. */
static inline tflibs_model* tflibs_open(const char* folder, const tflibs_options* options,
                                        TF_Status* status) {
  const char* const tag = "serve";
  return tflibs_open_tagged(folder, &tag, 1, options, status);
}

/* The signature with that key. NULL means "serving_default", or else the only one. */
static inline const tflibs_signature* tflibs_find_signature(const tflibs_model* model,
                                                            const char* key, TF_Status* status) {
  const char* wanted = key ? key : "serving_default";
  tflibs_message_ keys;
  int i;
  for (i = 0; i < model->signature_count; ++i) {
    if (strcmp(model->signatures[i].key, wanted) && (key || model->signature_count > 1)) continue;
    TF_SetStatus(status, TF_OK, "");
    return &model->signatures[i];
  }
  keys.text[0] = 0;
  for (i = 0; i < model->signature_count; ++i) {
    tflibs_say_(&keys, "%s\"%s\"", i ? " or " : "use ", model->signatures[i].key);
  }
  tflibs_fail_(status, TF_NOT_FOUND, "The model has no signature \"%.100s\". Fix: %s.", wanted,
               *keys.text ? keys.text : "export it with one");
  return NULL;
}

static inline void tflibs_say_info_(tflibs_message_* message, const tflibs_tensor_info* info) {
  tflibs_say_type_(message, info->type);
  tflibs_say_(message, " ");
  tflibs_say_shape_(message, info->rank, info->shape, NULL);
}

/* `role` is "input" or "output". */
static inline const tflibs_tensor_info* tflibs_find_tensor_(const tflibs_signature* signature,
                                                            const char* role, const char* key,
                                                            TF_Status* status) {
  const tflibs_tensor_info* infos = *role == 'i' ? signature->inputs : signature->outputs;
  const int count = *role == 'i' ? signature->input_count : signature->output_count;
  tflibs_message_ message;
  int i;
  for (i = 0; i < count; ++i) {
    if (key ? !strcmp(infos[i].key, key) : count == 1) return &infos[i];
  }
  message.text[0] = 0;
  tflibs_say_(&message, "The signature \"%s\" has ", signature->key);
  if (key) tflibs_say_(&message, "no %s \"%.100s\". Fix: ", role, key);
  if (!key) tflibs_say_(&message, "%d %ss, so each needs its key. Fix: ", count, role);
  for (i = 0; i < count; ++i) tflibs_say_(&message, "%s\"%s\"", i ? " or " : "use ", infos[i].key);
  tflibs_fail_(status, TF_INVALID_ARGUMENT, "%s%s.", message.text, count ? "" : "give none");
  return NULL;
}

/* Finds a tensor in the graph, by a name such as "x:0". */
static inline int tflibs_locate_(const tflibs_model* model, const tflibs_tensor_info* info,
                                 TF_Output* place, TF_Status* status) {
  const char* colon = strrchr(info->name, ':');
  const size_t size = colon ? (size_t)(colon - info->name) : strlen(info->name);
  const long index = colon ? strtol(colon + 1, NULL, 10) : 0;
  tflibs_arena_ arena = {NULL, 0};
  if (!*info->name) {
    return tflibs_fail_(
        status, TF_UNIMPLEMENTED,
        "\"%s\" is a sparse or ragged tensor. Fix: give TF_SessionRun its parts, which `tflibs inspect` lists.",
        info->key);
  }
  place->oper = TF_GraphOperationByName(model->graph, tflibs_copy_text_(&arena, info->name, size));
  place->index = (int)index;
  tflibs_free_arena_(&arena);
  if (arena.failed) return tflibs_out_of_memory_(status);
  if (place->oper && index >= 0 && index < TF_OperationNumOutputs(place->oper)) return 1;
  return tflibs_fail_(status, TF_DATA_LOSS,
                      "The graph lacks %s, the tensor of \"%s\". Fix: export the model again.",
                      info->name, info->key);
}

static inline int tflibs_check_input_(const tflibs_tensor_info* info, const TF_Tensor* tensor,
                                      TF_Status* status) {
  tflibs_message_ message;
  int i, fits = tensor && (!info->type || info->type == TF_TensorType(tensor)) &&
                (info->rank < 0 || info->rank == TF_NumDims(tensor));
  for (i = 0; fits && i < info->rank; ++i) {
    fits = info->shape[i] < 0 || info->shape[i] == TF_Dim(tensor, i);
  }
  if (fits) return 1;
  message.text[0] = 0;
  tflibs_say_(&message, "The input \"%s\" %s", info->key, tensor ? "cannot be " : "is missing");
  if (tensor) {
    tflibs_say_type_(&message, TF_TensorType(tensor));
    tflibs_say_(&message, " ");
    tflibs_say_shape_(&message, TF_NumDims(tensor), NULL, tensor);
  }
  tflibs_say_(&message, ". Fix: give ");
  tflibs_say_info_(&message, info);
  return tflibs_fail_(status, TF_INVALID_ARGUMENT, "%s.", message.text);
}

/* Fills `places` and `tensors` in the order of the signature's inputs. */
static inline int tflibs_feed_(const tflibs_model* model, const tflibs_signature* signature,
                               const tflibs_value* inputs, int input_count, TF_Output* places,
                               TF_Tensor** tensors, TF_Status* status) {
  int i;
  for (i = 0; i < input_count; ++i) {
    const tflibs_tensor_info* info = tflibs_find_tensor_(signature, "input", inputs[i].key, status);
    if (!info) return 0;
    if (tensors[info - signature->inputs]) {
      return tflibs_fail_(status, TF_INVALID_ARGUMENT,
                          "The input \"%s\" is given twice. Fix: give it once.", info->key);
    }
    tensors[info - signature->inputs] = inputs[i].tensor;
  }
  for (i = 0; i < signature->input_count; ++i) {
    if (!tflibs_locate_(model, &signature->inputs[i], &places[i], status)) return 0;
    if (!tflibs_check_input_(&signature->inputs[i], tensors[i], status)) return 0;
  }
  return 1;
}

/* Runs a signature, which `tflibs_find_signature` chooses, and sets the tensor of each of
 * `outputs`. Returns 1 if it ran. The caller frees all tensors. After a failure the outputs are
 * NULL. If the model or an input is NULL, `status` keeps the failure that it already has.
 */
static inline int tflibs_run(const tflibs_model* model, const char* signature_key,
                             const tflibs_value* inputs, int input_count, tflibs_value* outputs,
                             int output_count, TF_Status* status) {
  const tflibs_signature* signature;
  tflibs_arena_ arena = {NULL, 0};
  TF_Output* places;
  TF_Tensor** tensors;
  int i, fed, ok = model != NULL;
  for (i = 0; i < output_count; ++i) outputs[i].tensor = NULL;
  for (i = 0; i < input_count; ++i) ok = ok && inputs[i].tensor;
  if (!ok && TF_GetCode(status) != TF_OK) return 0;
  if (!model || output_count < 1) {
    return tflibs_fail_(status, TF_INVALID_ARGUMENT, "%s",
                        model ? "No output is asked for. Fix: name at least one."
                              : "The model is NULL. Fix: check the status after tflibs_open.");
  }
  if (!(signature = tflibs_find_signature(model, signature_key, status))) return 0;

  /* Both hold the inputs, and then the outputs. */
  fed = signature->input_count;
  places = (TF_Output*)tflibs_allocate_(&arena, (size_t)fed + (size_t)output_count, sizeof *places);
  tensors =
      (TF_Tensor**)tflibs_allocate_(&arena, (size_t)fed + (size_t)output_count, sizeof *tensors);
  ok = arena.failed ? tflibs_out_of_memory_(status)
                    : tflibs_feed_(model, signature, inputs, input_count, places, tensors, status);
  for (i = 0; ok && i < output_count; ++i) {
    const tflibs_tensor_info* info =
        tflibs_find_tensor_(signature, "output", outputs[i].key, status);
    ok = info && tflibs_locate_(model, info, &places[fed + i], status);
  }
  if (ok) {
    TF_SessionRun(model->session, NULL, places, tensors, fed, places + fed, tensors + fed,
                  output_count, NULL, 0, NULL, status);
    ok = TF_GetCode(status) == TF_OK;
    for (i = 0; i < output_count; ++i) {
      if (ok) outputs[i].tensor = tensors[fed + i];
      if (!ok && tensors[fed + i]) TF_DeleteTensor(tensors[fed + i]);
    }
  }
  tflibs_free_arena_(&arena);
  return ok;
}

/* Old releases have no C API for files. */
#ifdef __has_include
#if __has_include("tensorflow/c/env.h")
#include "tflibs/memory.h"
#endif
#endif

#endif /* TFLIBS_MODEL_H_ */
