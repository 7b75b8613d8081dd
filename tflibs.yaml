# The choices that `tflibs gen` repeats. Paths are relative to this file.
format: 2
tf: '1.14'
from: upstream
device: cuda
