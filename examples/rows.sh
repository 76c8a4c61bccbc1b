# Shared by the loaders in this folder.
# shellcheck shell=bash

# rows_of FILE [HEADER LINES] prints the file without the blank lines at its end, which COPY would
# take for rows. It fails, and names the file, if there is no row in it.
rows_of() {
  local last
  [[ -f $1 && -r $1 ]] || {
    echo "$0: $1 is missing or cannot be read" >&2
    return 1
  }
  [[ $(LC_ALL=C tr '\r' '\n' <"$1" | LC_ALL=C grep -ac '[^[:blank:]]') -gt ${2:-0} ]] || {
    echo "$0: $1 is empty: it has no rows" >&2
    return 1
  }
  last=$(LC_ALL=C awk '/[^ \t\r]/ { last = NR } END { print last }' <"$1")
  head -n "$last" <"$1"
}
