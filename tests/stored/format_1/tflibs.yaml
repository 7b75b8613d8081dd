# Every key of format 1. No one build could have them all.
format: 1
tf: 2.10
from: debian
device: cuda
cuda: 11.2
models: [models/a b, frozen.pb]
ops: [ops.txt]
lean: true
march: native
march_flags: [-march=x86-64, -mavx2]
commit: 0123456789abcdef0123456789abcdef01234567
fork: owner/tensorflow
sha256: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
strip_prefix: source
mirrors: [https://mirror.example]
debian_mirror: https://mirror.example/debian
cudnn: 8.1
cuda_path: /opt/cuda
cudnn_path: /opt/cudnn
compute: [7.5, sm_80]
cuda_compiler: clang
tensorrt: true
tensorrt_version: 7.2
tensorrt_path: /opt/tensorrt
nccl: false
os: windows
host_compiler: gcc-9
xla: true
onednn: true
cxx11_abi: wheel
std: 17
copts: [-O3]
labels: [//tensorflow/cc:grad_ops]
op_libraries: [//ops:mine]
python: python3.9
remote_cache: https://cache.example
remote_executor: grpcs://build.example
docker: true
docker_base: ubuntu:20.04
rules: https://mirror.example/tflibs.tar.gz
rules_sha256: fedcba9876543210fedcba9876543210fedcba9876543210fedcba9876543210
rules_strip_prefix: tflibs
rules_commit: fedcba9876543210fedcba9876543210fedcba98
