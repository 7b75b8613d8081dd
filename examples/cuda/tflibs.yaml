format: 1
tf: 2.14.1
from: debian
device: cuda
models:
- ../saved_model/model
# The PTX for 7.5 serves every later GPU too. Name your own GPU for a quicker start.
compute:
- '7.5'
