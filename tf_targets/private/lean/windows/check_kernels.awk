# What kernel_probe.cc does, for a DLL. Reads the notes that prelude.h describes, then lines such as
# `Cast DstT=float|int32`. `types` has the types' names, in the order of their numbers from 1.

function accepts(kernel, attr, type,    at) {
  at = index(kernel, " " attr "=")
  return !at || digit_at(substr(kernel, at + length(attr) + 2), number[type]) == "1"
}

function digit_at(digits, position) {
  sub(/ .*/, "", digits)
  return substr(digits, position + 1, 1)
}

function lack(op,    text, word, pair, wanted, each, kernel) {
  if (!(op in defined)) return "does not define the op " op
  text = "has no CPU kernel for the op " op
  for (word = 2; word <= NF; word++) {
    split($word, pair, "=")
    for (each = split(pair[2], wanted, "|"); each; each--) {
      for (kernel = count[op]; kernel && !accepts(kernels[op, kernel], pair[1], wanted[each]);) kernel--
      if (!kernel) return text " with " pair[1] "=" wanted[each]
    }
  }
  return count[op] ? "" : text
}

BEGIN { for (n = split(types, names, " "); n; n--) number[names[n]] = n }

$1 == "tflibs-note" {
  if ($2 == "O") defined[$3] = 1
  else kernels[$3, ++count[$3]] = $0
  next
}

(found = lack($1)) != "" {
  print "tflibs: this build " found ". Fix: run `tflibs gen` again, which says which types the op can have."
  failed = 1
}

END { exit failed }
