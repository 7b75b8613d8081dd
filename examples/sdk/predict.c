/* Loads a SavedModel once, and runs each row on a thread of its own.
 * The model has one float input and one float output.
 *
 *   predict_c MODEL_FOLDER 0.5,-1.25,2,0.75 1,2,3,4
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tflibs/model.h"

/* All threads share the model. Each has its own status and tensors. */
typedef struct {
  const tflibs_model* model;
  pthread_t thread;
  TF_Status* status;
  tflibs_value x, y;
} Request;

static void quit(const char* cause, const char* detail) {
  fprintf(stderr, "%s%s\n", cause, detail);
  exit(1);
}

static TF_Tensor* parse_row(const char* row, TF_Status* status) {
  float values[strlen(row) + 1];
  int64_t shape[] = {1, 0};
  for (const char* start = row;;) {
    char* end;
    values[shape[1]++] = strtof(start, &end);
    if (end == start || (*end && *end != ',')) quit("Not a list of numbers: ", row);
    if (!*end) return tflibs_tensor(TF_FLOAT, shape, 2, values, shape[1], status);
    start = end + 1;
  }
}

/* Without keys, this runs the default signature from its only input to its only output. */
static void* serve(void* argument) {
  Request* request = argument;
  tflibs_run(request->model, NULL, &request->x, 1, &request->y, 1, request->status);
  return NULL;
}

static void print(Request* request) {
  TF_Tensor* y = request->y.tensor;
  if (!y) quit("", TF_Message(request->status));
  if (TF_TensorType(y) != TF_FLOAT) quit("The output is not float.", "");
  const float* values = TF_TensorData(y);
  for (size_t i = 0; i < tflibs_count(y); ++i) printf(i ? " %g" : "%g", values[i]);
  printf("\n");
  TF_DeleteTensor(request->x.tensor);
  TF_DeleteTensor(y);
  TF_DeleteStatus(request->status);
}

int main(int argc, char** argv) {
  if (argc < 3) quit("usage: predict_c MODEL_FOLDER ROW...", "");
  TF_Status* status = TF_NewStatus();
  tflibs_model* model = tflibs_open(argv[1], NULL, status);
  if (!model) quit("", TF_Message(status));

  const int count = argc - 2;
  Request requests[count];
  for (int i = 0; i < count; ++i) {
    requests[i] = (Request){.model = model, .status = TF_NewStatus()};
    requests[i].x.tensor = parse_row(argv[i + 2], requests[i].status);
  }
  for (int i = 0; i < count; ++i) {
    if (pthread_create(&requests[i].thread, NULL, serve, &requests[i])) quit("Too many rows", "");
  }
  for (int i = 0; i < count; ++i) pthread_join(requests[i].thread, NULL);
  for (int i = 0; i < count; ++i) print(&requests[i]);

  tflibs_close(model);
  TF_DeleteStatus(status);
  return 0;
}
