# Completion of weft and weft-cc for bash. Weft itself says what may come next.
# shellcheck shell=bash

_weft() {
  local program=${1%-cc} answer
  mapfile -t answer < <("${program/#\~\//$HOME/}" --complete "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
  COMPREPLY=("${answer[@]:1}")
  case ${answer[0]-} in
  files) compopt -o default ;;
  folders) compopt -o dirnames ;;
  esac
}

complete -F _weft weft weft-cc
