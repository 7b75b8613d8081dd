// Runs a small network in a session, and compares it with plain loops. That needs the runtime, and
// the ops and kernels of a convolution, a bias, Relu, a product and a softmax.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tensorflow/c/c_api.h"

enum { kSide = 5, kInputs = 2, kFilters = 3, kFeatures = 3 * 3 * kFilters, kClasses = 4 };

static TF_Graph* graph;
static TF_Status* status;

static void check(void) {
  if (TF_GetCode(status) == TF_OK) return;
  fprintf(stderr, "%s\n", TF_Message(status));
  exit(1);
}

static TF_OperationDescription* start(const char* type, int count, const TF_Output* inputs) {
  static int next;
  char name[16];
  snprintf(name, sizeof name, "node%d", next++);
  TF_OperationDescription* description = TF_NewOperation(graph, type, name);
  for (int i = 0; i < count; ++i) TF_AddInput(description, inputs[i]);
  return description;
}

static TF_Output finish(TF_OperationDescription* description) {
  TF_Output output = {TF_FinishOperation(description, status), 0};
  check();
  return output;
}

static TF_Output apply(const char* type, int count, const TF_Output* inputs) {
  return finish(start(type, count, inputs));
}

// Of numbers between -1 and 1.
static TF_Tensor* random_tensor(int rank, const int64_t* shape) {
  size_t size = 1;
  for (int i = 0; i < rank; ++i) size *= shape[i];
  TF_Tensor* tensor = TF_AllocateTensor(TF_FLOAT, shape, rank, size * sizeof(float));
  for (size_t i = 0; i < size; ++i) ((float*)TF_TensorData(tensor))[i] = rand() % 201 / 100.0f - 1;
  return tensor;
}

static TF_Output constant(TF_Tensor* tensor) {
  TF_OperationDescription* description = start("Const", 0, NULL);
  TF_SetAttrType(description, "dtype", TF_TensorType(tensor));
  TF_SetAttrTensor(description, "value", tensor, status);
  check();
  return finish(description);
}

static void by_loops(const float* image, const float* filter, const float* bias, const float* dense,
                     double* classes) {
  double total = 0;
  for (int feature = 0; feature < kFeatures; ++feature) {
    const int row = feature / kFilters / 3, column = feature / kFilters % 3;
    double sum = bias[feature % kFilters];
    for (int tap = 0; tap < 3 * 3 * kInputs; ++tap) {
      const int pixel = (row + tap / kInputs / 3) * kSide + column + tap / kInputs % 3;
      sum += image[pixel * kInputs + tap % kInputs] * filter[tap * kFilters + feature % kFilters];
    }
    for (int i = 0; i < kClasses; ++i) classes[i] += fmax(sum, 0) * dense[feature * kClasses + i];
  }
  for (int i = 0; i < kClasses; ++i) total += classes[i] = exp(classes[i]);
  for (int i = 0; i < kClasses; ++i) classes[i] /= total;
}

int main(void) {
  status = TF_NewStatus();
  graph = TF_NewGraph();
  TF_Tensor* image = random_tensor(4, (int64_t[]){1, kSide, kSide, kInputs});
  TF_Tensor* filter = random_tensor(4, (int64_t[]){3, 3, kInputs, kFilters});
  TF_Tensor* bias = random_tensor(1, (int64_t[]){kFilters});
  TF_Tensor* dense = random_tensor(2, (int64_t[]){kFeatures, kClasses});
  TF_Tensor* flat = TF_AllocateTensor(TF_INT32, (int64_t[]){2}, 1, 2 * sizeof(int32_t));
  ((int32_t*)TF_TensorData(flat))[0] = 1;
  ((int32_t*)TF_TensorData(flat))[1] = kFeatures;

  TF_OperationDescription* description = start("Placeholder", 0, NULL);
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  const TF_Output input = finish(description);
  description = start("Conv2D", 2, (TF_Output[]){input, constant(filter)});
  TF_SetAttrIntList(description, "strides", (int64_t[]){1, 1, 1, 1}, 4);
  TF_SetAttrString(description, "padding", "VALID", 5);
  TF_Output y = finish(description);
  y = apply("BiasAdd", 2, (TF_Output[]){y, constant(bias)});
  y = apply("Reshape", 2, (TF_Output[]){apply("Relu", 1, &y), constant(flat)});
  y = apply("MatMul", 2, (TF_Output[]){y, constant(dense)});
  y = apply("Softmax", 1, &y);

  TF_Session* session = TF_NewSession(graph, TF_NewSessionOptions(), status);
  check();
  TF_Tensor* result = NULL;
  TF_SessionRun(session, NULL, &input, &image, 1, &y, &result, 1, NULL, 0, NULL, status);
  check();
  double expected[kClasses] = {0};
  by_loops(TF_TensorData(image), TF_TensorData(filter), TF_TensorData(bias), TF_TensorData(dense),
           expected);
  for (int i = 0; i < kClasses; ++i) {
    const float actual = ((float*)TF_TensorData(result))[i];
    if (!(fabs(actual - expected[i]) <= 1e-4 * expected[i])) {
      fprintf(stderr, "class %d has %g, not %g\n", i, actual, expected[i]);
      return 1;
    }
  }
  printf("TensorFlow %s: the network is right\n", TF_Version());
  return 0;
}
