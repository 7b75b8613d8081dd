// State that lives as long as a session.
#ifndef TFLIBS_RUNTIME_SESSION_RESOURCE_H_
#define TFLIBS_RUNTIME_SESSION_RESOURCE_H_

#include "tensorflow/core/framework/resource_mgr.h"

namespace tflibs {

// The one `T` of a session's device, which `make` gives to the first who asks. Each session has
// devices of its own, and so its own resources.
template <class T, class Make>
tensorflow::core::RefCountPtr<T> SessionResource(tensorflow::ResourceMgr* resources, Make make) {
  T* resource;
  TF_CHECK_OK(resources->LookupOrCreate<T>("tflibs", "engine", &resource, [&](T** made) {
    *made = make();
    return tensorflow::OkStatus();
  }));
  return tensorflow::core::RefCountPtr<T>(resource);
}

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_SESSION_RESOURCE_H_
