format: 1
tf: 2.14.1
from: debian
device: cpu
models:
- model
