/* Loads a SavedModel once, and runs each row on a thread of its own, through the C API.
 * The model has one float input and one float output.
 *
 *   predict_c MODEL_FOLDER 0.5,-1.25,2,0.75 1,2,3,4
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

/* All threads share the model. */
typedef struct {
  TF_Session* session;
  TF_Output input, output;
} Model;

/* Each has its own status and tensors. */
typedef struct {
  const Model* model;
  pthread_t thread;
  TF_Status* status;
  TF_Tensor *x, *y;
} Request;

static void quit(const char* cause, const char* detail) {
  fprintf(stderr, "%s%s\n", cause, detail);
  exit(1);
}

/* The C API has no reader for signatures, so this goes by the names that Python gives. */
static TF_Output find_operation(TF_Graph* graph, const char* start) {
  TF_Output found = {NULL, 0};
  size_t position = 0;
  TF_Operation* each;
  while ((each = TF_GraphNextOperation(graph, &position))) {
    const char* name = TF_OperationName(each);
    if (strncmp(name, start, strlen(start)) != 0) continue;
    if (!found.oper || strcmp(name, TF_OperationName(found.oper)) < 0) found.oper = each;
  }
  if (!found.oper) quit("No operation of the model starts with ", start);
  return found;
}

static TF_Tensor* parse_row(const char* row) {
  int64_t shape[] = {1, 1};
  for (const char* sign = row; *sign; ++sign) shape[1] += *sign == ',';
  TF_Tensor* tensor = TF_AllocateTensor(TF_FLOAT, shape, 2, shape[1] * sizeof(float));
  float* value = TF_TensorData(tensor);
  for (const char* start = row;; ++value) {
    char* end;
    *value = strtof(start, &end);
    if (end == start || (*end && *end != ',')) quit("Not a list of numbers: ", row);
    if (!*end) return tensor;
    start = end + 1;
  }
}

static void* serve(void* argument) {
  Request* request = argument;
  const Model* model = request->model;
  TF_SessionRun(model->session, NULL, &model->input, &request->x, 1, &model->output, &request->y, 1,
                NULL, 0, NULL, request->status);
  return NULL;
}

static void finish(Request* request) {
  pthread_join(request->thread, NULL);
  if (TF_GetCode(request->status) != TF_OK) quit("", TF_Message(request->status));
  const float* values = TF_TensorData(request->y);
  const size_t count = TF_TensorByteSize(request->y) / sizeof(float);
  for (size_t i = 0; i < count; ++i) printf("%g%c", values[i], i + 1 < count ? ' ' : '\n');
  TF_DeleteTensor(request->x);
  TF_DeleteTensor(request->y);
  TF_DeleteStatus(request->status);
}

int main(int argc, char** argv) {
  if (argc < 3) quit("usage: predict_c MODEL_FOLDER ROW...", "");
  const char* tags[] = {"serve"};
  TF_Graph* graph = TF_NewGraph();
  TF_SessionOptions* options = TF_NewSessionOptions();
  TF_Status* status = TF_NewStatus();
  Model model;
  model.session =
      TF_LoadSessionFromSavedModel(options, NULL, argv[1], tags, 1, graph, NULL, status);
  if (!model.session) quit("", TF_Message(status));
  model.input = find_operation(graph, "serving_default_");
  model.output = find_operation(graph, "StatefulPartitionedCall");

  Request requests[argc - 2];
  for (int i = 0; i < argc - 2; ++i) {
    requests[i] = (Request){.model = &model, .status = TF_NewStatus(), .x = parse_row(argv[i + 2])};
    if (pthread_create(&requests[i].thread, NULL, serve, &requests[i])) quit("Too many rows", "");
  }
  for (int i = 0; i < argc - 2; ++i) finish(&requests[i]);

  TF_CloseSession(model.session, status);
  TF_DeleteSession(model.session, status);
  TF_DeleteStatus(status);
  TF_DeleteSessionOptions(options);
  TF_DeleteGraph(graph);
  return 0;
}
