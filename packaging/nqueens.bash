# Bash completion for nqueens. Commands, options and instruction sets come from the program itself,
# so they cannot go out of date.

_nqueens() {
  local program=$1 current=$2 previous=$3 commands command=count words=
  if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi  # As in --engine=spl
  if [[ $current == = ]]; then current=; fi

  commands=$("$program" --help 2>/dev/null | sed -n '/^Subcommands:/I,/^$/s/^  \([a-z]\+\).*/\1/p')
  if [[ $'\n'$commands$'\n' == *$'\n'"${COMP_WORDS[1]}"$'\n'* ]]; then command=${COMP_WORDS[1]}; fi

  case $previous in
    --engine) words="split tightest bitboard reference" ;;
    --join) words="dense sparse pairs other" ;;
    --symmetric) words="half quarter" ;;
    --format) words="board json columns svg" ;;
    --sample) words=all ;;
    --simd) words=$("$program" info 2>/dev/null | sed -n 's/^vector targets://p') ;;
    *)
      if [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | sed '/^Examples:/q' |
          grep -o -- '--[a-z][a-z-]*' | sort -u)
        if ((COMP_CWORD == 1)); then words+=" --version"; fi
      elif ((COMP_CWORD == 1)); then
        words=$commands
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# Where there is nothing to offer, bash offers file names.
complete -o default -F _nqueens nqueens
