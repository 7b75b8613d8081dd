// Runs a half_plus_two model through the C++ API. Prints its results for 0 to 3, then the size
// of the CPU device's Eigen thread pool.
#include <iostream>
#include <vector>

#include "tensorflow/cc/saved_model/loader.h"
#include "tensorflow/cc/saved_model/tag_constants.h"
#include "tensorflow/core/common_runtime/device_mgr.h"
#include "tensorflow/core/framework/tensor.h"
#include "tensorflow/core/public/session.h"

int main(int, char** argv) {
  tensorflow::SessionOptions options;
  options.config.set_intra_op_parallelism_threads(3);
  tensorflow::SavedModelBundle bundle;
  TF_CHECK_OK(
      tensorflow::LoadSavedModel(options, {}, argv[1], {tensorflow::kSavedModelTagServe}, &bundle));

  const tensorflow::SignatureDef& signature = bundle.GetSignatures().at("serving_default");
  tensorflow::Tensor x(tensorflow::DT_FLOAT, {4, 1});
  for (int i = 0; i < 4; ++i) x.matrix<float>()(i, 0) = i;
  std::vector<tensorflow::Tensor> y;
  TF_CHECK_OK(bundle.session->Run({{signature.inputs().at("x").name(), x}},
                                  {signature.outputs().at("y").name()}, {}, &y));
  for (int i = 0; i < 4; ++i) std::cout << y[0].flat<float>()(i) << "\n";

  const tensorflow::DeviceMgr* devices;
  TF_CHECK_OK(bundle.session->LocalDeviceManager(&devices));
  std::cout << devices->HostCPU()->tensorflow_cpu_worker_threads()->workers->NumThreads() << "\n";
}
