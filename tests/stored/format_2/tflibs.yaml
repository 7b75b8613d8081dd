format: 2
tf: '1.14'
from: upstream
device: cuda
rules: ../tflibs
