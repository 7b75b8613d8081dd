#!/bin/sh
# Finishes the toolkit in the current folder, as the cuda_configure of TensorFlow 1.14 and 1.15
# expects it. toolkit.bzl has linked NVIDIA's files there.
#
#   toolkit.sh VERSION COMPILER
set -eu
version=$1 compiler=$2
export LC_ALL=C

# conda-forge's nvcc.profile assumes another layout. Without optimisation, TensorFlow's wrapper asks
# for -G, whose kernels need more registers than their launches allow.
mv bin/nvcc bin/nvcc.real
cat >bin/nvcc <<'END'
#!/bin/sh
top=${0%/bin/nvcc}
for word; do
  shift
  [ "$word" = -G ] || set -- "$@" "$word"
done
PATH=$top/bin:$top/nvvm/bin:$PATH exec "$top/bin/nvcc.real" "$@" -I"$top/include" \
  --dont-use-profile --libdevice-directory "$top/nvvm/libdevice" -Xfatbin=-compress-all
END
chmod +x bin/nvcc

# TensorFlow reads the version from the text of cudnn.h, where cuDNN 8 no longer has it.
mv include/cudnn.h include/cudnn_nvidia.h
{
  echo '#if 0'
  grep -E '^#define CUDNN_(MAJOR|MINOR|PATCHLEVEL) ' include/cudnn_version.h
  echo '#endif'
  echo '#include "cudnn_nvidia.h"'
} >include/cudnn.h

# TensorFlow insists on these files, and checks each one's SONAME. Nothing links them.
major=${version%.*}
mkdir lib64/stubs
for file in stubs/libcuda.so "libcudart.so.$version" "libcupti.so.$version" libcudnn.so.8 \
  "libcublas.so.$major" "libcufft.so.$major" "libcurand.so.$major" "libcusolver.so.$major" \
  "libcusparse.so.$major"; do
  "$compiler" -shared -nostdlib -x c /dev/null -Wl,-soname,"${file#*/}" -o "lib64/$file"
done

# For lazy_binding.cc. Each declaration has its library's macro between the type and the name.
functions() { # LIBRARY MACRO HEADER...
  library=$1 macro=$2
  shift 2
  (cd include && cat "$@") | tr '\n\t\r' '   ' |
    grep -oE "[A-Za-z_0-9]+[ *]+$macro +${library}[A-Za-z_0-9]+ *\\(" | tr '*(' '  ' |
    awk -v library="$library" '!seen[$3]++ {
      kind = $1 ~ /^(cufftResult|curandStatus_t)$/ ? $1 : $1 ~ /Status_t$/ ? "status" : $1 == "char" ? "text" : "zero"
      print "TFLIBS_FUNCTION(" library ", " $3 ", " kind ")"
    }'
}
{
  functions cublas CUBLASWINAPI cublas_api.h
  functions cudnn CUDNNWINAPI cudnn_adv_infer.h cudnn_adv_train.h cudnn_backend.h \
    cudnn_cnn_infer.h cudnn_cnn_train.h cudnn_ops_infer.h cudnn_ops_train.h
  functions cufft CUFFTAPI cufft.h
  functions curand CURANDAPI curand.h
  functions cusolver CUSOLVERAPI cusolver_common.h cusolverDn.h
  functions cusparse CUSPARSEAPI cusparse.h
} >include/tflibs/functions.inc

# By this, an installed copy is known to be the same.
{
  find . -type l -printf '%p %l\n'
  find . -type f -exec cksum {} +
} | sort >../recipe
mv ../recipe .
