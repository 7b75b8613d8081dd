// A program with a protobuf of its own, whose symbols have the names of TensorFlow's.
#include <stdio.h>

#include "tensorflow/c/c_api.h"

namespace google {
namespace protobuf {

__attribute__((noinline)) int LibraryVersion() { return 5029; }
__attribute__((noinline)) inline int HeaderVersion() { return 5029; }

}  // namespace protobuf
}  // namespace google

int main() {
  printf("%d %d %d\n", google::protobuf::LibraryVersion(), google::protobuf::HeaderVersion(),
         TF_ProtobufVersion());
}
