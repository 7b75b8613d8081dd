/* Runs a SavedModel through the C API and prints one output value a line.
 *
 *   run_model FOLDER OUTPUT [INPUT float|string SHAPE FILE]...
 *
 * SHAPE is like "1,3", or empty for a scalar. FILE holds raw floats, or strings that each follow
 * their length in one byte.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

static void require(int condition, const char* message) {
  if (condition) return;
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static TF_Output find(TF_Graph* graph, char* name) {
  char* colon = strrchr(name, ':');
  *colon = '\0';
  TF_Output output = {TF_GraphOperationByName(graph, name), atoi(colon + 1)};
  require(output.oper != NULL, name);
  return output;
}

static TF_Tensor* read_tensor(const char* type, char* shape, const char* path) {
  int64_t dims[8];
  int rank = 0;
  size_t count = 1;
  for (char* dim = strtok(shape, ","); dim; dim = strtok(NULL, ",")) {
    count *= dims[rank++] = atoi(dim);
  }
  FILE* file = fopen(path, "rb");
  require(file != NULL, path);
  TF_Tensor* tensor;
  if (strcmp(type, "float") == 0) {
    tensor = TF_AllocateTensor(TF_FLOAT, dims, rank, count * sizeof(float));
    require(fread(TF_TensorData(tensor), sizeof(float), count, file) == count, path);
  } else {
    tensor = TF_AllocateTensor(TF_STRING, dims, rank, count * sizeof(TF_TString));
    TF_TString* strings = TF_TensorData(tensor);
    for (size_t i = 0; i < count; ++i) {
      char text[256];
      const size_t size = (unsigned char)fgetc(file);
      require(fread(text, 1, size, file) == size, path);
      TF_StringInit(&strings[i]);
      TF_StringCopy(&strings[i], text, size);
    }
  }
  fclose(file);
  return tensor;
}

static void print(TF_Tensor* tensor) {
  const void* data = TF_TensorData(tensor);
  for (int64_t i = 0; i < TF_TensorElementCount(tensor); ++i) {
    if (TF_TensorType(tensor) == TF_FLOAT) {
      printf("%.9g\n", ((const float*)data)[i]);
    } else if (TF_TensorType(tensor) == TF_INT64) {
      printf("%lld\n", (long long)((const int64_t*)data)[i]);
    } else {
      const TF_TString* text = (const TF_TString*)data + i;
      printf("%.*s\n", (int)TF_StringGetSize(text), TF_StringGetDataPointer(text));
    }
  }
}

int run_model(int argc, char** argv) {
  TF_Status* status = TF_NewStatus();
  TF_Graph* graph = TF_NewGraph();
  const char* tag = "serve";
  TF_Session* session = TF_LoadSessionFromSavedModel(TF_NewSessionOptions(), NULL, argv[1], &tag, 1,
                                                     graph, NULL, status);
  require(TF_GetCode(status) == TF_OK, TF_Message(status));

  TF_Output inputs[8], output = find(graph, argv[2]);
  TF_Tensor *values[8], *result;
  int count = 0;
  for (int i = 3; i + 3 < argc; i += 4, ++count) {
    inputs[count] = find(graph, argv[i]);
    values[count] = read_tensor(argv[i + 1], argv[i + 2], argv[i + 3]);
  }
  TF_SessionRun(session, NULL, inputs, values, count, &output, &result, 1, NULL, 0, NULL, status);
  require(TF_GetCode(status) == TF_OK, TF_Message(status));
  print(result);
  TF_DeleteSession(session, status);
  return 0;
}
