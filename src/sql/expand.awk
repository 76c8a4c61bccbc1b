# Joins the pieces of the install script and writes out their overloads. The lines from
#   -- for name in {one} {another}
# to the matching "-- end" are repeated with @name@ replaced by each value. Loops may nest.
# The line "-- include SUBJECT/FILE" stands for that piece, which lets an update share it.

function expand(text,    lines, count, i, depth, head, body, out) {
  count = split(text, lines, "\n")
  for (i = 1; i < count; i++) {
    if (lines[i] ~ /^-- for [a-z_]+ in \{/ && depth++ == 0) {
      head = lines[i]
      body = ""
    } else if (lines[i] == "-- end" && --depth == 0) {
      out = out repeat(head, body)
    } else if (depth > 0) {
      body = body lines[i] "\n"
    } else {
      out = out lines[i] "\n"
    }
  }
  return out
}

function repeat(head, body,    words, value, copy, out) {
  split(head, words, " ")
  while (match(head, /\{[^}]*\}/)) {
    value = substr(head, RSTART + 1, RLENGTH - 2)
    head = substr(head, RSTART + RLENGTH)
    copy = body
    gsub("@" words[3] "@", value, copy)
    out = out expand(copy) "\n"
  }
  return out
}

FNR == 1 && NR > 1 { printf "%s\n", expand(piece); piece = "" }
/^-- include / {
  file = root "/" $3
  while ((status = (getline line < file)) > 0) piece = piece line "\n"
  if (status < 0) {
    print "cannot read " file > "/dev/stderr"
    exit 1
  }
  close(file)
  next
}
{ piece = piece $0 "\n" }
END { printf "%s", expand(piece) }
