# The shape of a log's lines. These are plain regular expressions, in which case and spaces count.

# What CI systems, containers and system logs put before each line. Up to four are removed.
prefixes:
  - '\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]{0,10}(?:Z|[+-]\d\d:?\d\d)?\]?(?: (?:std(?:out|err) [FP]|\d\d[OE]\+?))? '
  - '\[?\d\d:\d\d:\d\d[\d.]{0,10}\]? '
  - '\[ {0,6}\d{1,7}(?:\.\d{1,6})?s?\] '
  - '\#\d{1,4} (?:\d{1,6}\.\d{1,3} )?'                                    # BuildKit
  - '\d{1,6}\.\d{1,3} '
  - 'Step \#\d{1,3}(?: - "[^"\n]{1,60}")?: '                               # Cloud Build
  - '[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \S{1,60} \S{1,60}: '            # syslog
  - '\d\d-\d\d [\d:.]{12} {1,5}\d{1,6} {1,5}\d{1,6} [VDIWEF] [^:\n]{1,40}: '  # logcat
  - '[\w.-]{0,60} {1,20}\| '                                              # Compose
  - '\[(?:pod/|rank ?\d)[^\]\n]{0,80}\]:? '
  - ' {0,4}\d{1,3}>'                                                      # MSBuild
  - ' {0,4}\d{1,5}: '                                                     # ctest -V, srun -l
  - '\[\d{1,6},\d{1,5}\]<std(?:out|err)>: ?'                              # mpirun
  - '\#\#\[(?:error|warning)\]'
  - '(?:remote:|>) '
  # An earlier explanation goes whole, since its advice would read like a link line.
  - '(?:tflibs explain|  Fix|    line \d{1,12}): [^\n]*'

# What starts a message. A line that starts otherwise may be the rest of a wrapped one.
starts:
  - '(?:ERROR|WARNING|INFO|DEBUG|FAILED|FATAL|Error|Traceback|Loading|Analyzing|Target|Fix)\b'
  - '(?:File "|In file included|from \S{1,200}:\d|Compiling |Linking |Aborted|Segmentation)'
  - '(?:/\S{1,80}/)?(?:g?make(?:\[\d{1,2}\])?|ninja|collect2|ld(?:\.\w{1,4})?|cc1\w{0,4}|gcc|[cg]\+\+|clang[\d+-]{0,5}): '
  - '(?:/\S{1,80}/)?(?:cc|gcc|[cg]\+\+|clang(?:\+\+)?|nvcc)(?:-\d{1,2})? -'
  - '[^\s:]{1,200}(?::\d{1,6}[:,]|\(\d{1,6}(?:,\d{1,4})?\) ?:|:\(\.|\.obj : |\.o:)'
  - '[\w.]{0,80}(?:Error|Exception):(?!\S)'
  - '\d{4}-\d\d-\d\d |[IWEF]\d{4} \d|[IWEF] \w{1,20}/'
  - '\[[ \d,]{1,9}(?:%|/)|\[libprotobuf|>>>|[$+] |\S{1,60}@\S{1,100}[$#] |PS [A-Z]:'
  - '"[^"\n]{1,600}", referenced|undefined symbol: '

# The ends of lines that always go on in the next: a command's, and the question for its exit code.
open_ends: ['\', '$?']
