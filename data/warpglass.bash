# Completion for warpglass(1).                                              -*- shell-script -*-
# shellcheck shell=bash
# Commands, options and built-in kernels are asked of the program itself, so they are never out of date.

# _warpglass_offer WORDS
_warpglass_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# _warpglass_help PROGRAM [COMMAND]
_warpglass_help() {
  LC_ALL=C "$1" ${2:+"$2"} --help-all 2>/dev/null
}

# _warpglass_complete_value HELP OPTION: fails if the option takes no value.
_warpglass_complete_value() {
  local form
  form=$(sed -n "s/^  \(-., \)\?$2=\([^ ]*\).*/\2/p" <<<"$1")
  [[ -n $form ]] || return 1
  case $2 in
    --output | --report | --refit | --header | --handout) _filedir ;;
    --device) _warpglass_offer 'h100 h200 a100 t4 rtx4090 rtx3080 gtx690 gtx670 gtx470 c1060 9800gt'; _filedir ini ;;
    --view) _warpglass_offer 'mapping tiles memory lanes why' ;;
    --colour) _warpglass_offer 'block warp thread value reads sm' ;;
    --kind | --measure | --scale) _warpglass_offer "$(grep -e " $2=" <<<"$1" | grep -o '[^ ]*|[^ ]*' | tr '|' ' ')" ;;
    *) [[ $form != *'|'* ]] || _warpglass_offer "${form//|/ }" ;;
  esac
}

_warpglass_complete_kernel() {
  _warpglass_offer "$(LC_ALL=C "$1" list 2>/dev/null | sed -n 's/^  \([^ ]*\).*/\1/p')"
}

_warpglass_complete_recording() {
  _warpglass_offer "$(LC_ALL=C "$1" chart --list-recordings 2>/dev/null | sed 's| .*||; p; s|.*/||')"
}

_warpglass() {
  # shellcheck disable=SC2034 # _init_completion sets them all
  local cur prev words cword split
  _init_completion -s || return

  local program=${1/#\~\//$HOME/} commands command='' help
  commands=$(LC_ALL=C "$program" --help 2>/dev/null | sed -n 's/^  warpglass \([a-z]\+\) .*/\1/p')
  if ((cword > 1)) && grep -qxF -e "${words[1]}" <<<"$commands"; then
    command=${words[1]}
  fi
  # What follows "--" is the program's own.
  if [[ $command =~ ^(build|exec|render)$ && " ${words[*]:0:cword} " == *' -- '* ]]; then
    _filedir
    return
  fi

  help=$(_warpglass_help "$program" "$command")
  case $prev in
    -o) _filedir; return ;;
    -I | -L) _filedir -d; return ;;
    -D | -l) return ;;
    --[a-z]*) _warpglass_complete_value "$help" "${prev//[^a-z-]/}" && return ;;
  esac

  if [[ $cur == -* ]]; then
    _warpglass_offer "$(sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")"
    ((cword > 1)) || _warpglass_offer '--help --version'
    return
  fi
  case $command in
    '') _filedir '@(cu|json|lesson)'; _warpglass_complete_kernel "$program" ;;
    run | why | inspect | sweep) _filedir cu; _warpglass_complete_kernel "$program" ;;
    render) _filedir '@(cu|lesson)'; _warpglass_complete_kernel "$program" ;;
    chart) _filedir json; _warpglass_complete_recording "$program" ;;
    exec) _filedir '@(cu|cpp|cc|cxx|c)'; _warpglass_offer "$(find -L "./$cur"* -maxdepth 0 -type f -executable -printf "%p\n" 2>/dev/null | cut -c3-)" ;;
    mark) _filedir -d ;;
  esac
  ((cword > 1)) || _warpglass_offer "$commands"
}

complete -F _warpglass warpglass
