/* What the engine did in a session. Only a lean library with the engine, or with CUDA, has this. */
#ifndef TFLIBS_COUNTS_H_
#define TFLIBS_COUNTS_H_

#include <stdint.h>

#include "tensorflow/c/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `name` is one of these. Where a reason is promised, there is a call for each. Else it is "".
 *
 *   "ops taken"      The working ops that are part of a region, for each set of feeds and fetches.
 *   "ops left"       The others, with a reason.
 *   "compilations"   The times that a region was compiled. One may serve inputs of many sizes.
 *   "plans"          The plans that were made of those, each for inputs of certain sizes.
 *   "runs by plan"   The runs of a region that a plan completed.
 *   "runs op by op"  The other runs of a region, with a reason.
 */
typedef void tflibs_count_visitor(void* user, const char* name, const char* reason, int64_t count);

/* Calls `visit` for each count that is not 0. Other threads may run the session meanwhile. */
TF_CAPI_EXPORT void TF_TflibsVisitCounts(TF_Session* session, tflibs_count_visitor* visit,
                                         void* user);

#ifdef __cplusplus
}
#endif

#endif /* TFLIBS_COUNTS_H_ */
