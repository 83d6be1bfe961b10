_forkline() {
  local candidate word index joins= words=()
  # bash makes three words of "box:name". They are joined again here, and only the part after the colon is replaced.
  for ((index = 1; index <= COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]}
    if [[ $index -gt 1 && ($word == : || ($joins && $word)) ]]; then
      words[${#words[@]} - 1]+=$word
    else
      words+=("$word")
    fi
    [[ $word == : ]] && joins=1 || joins=
  done
  word=${words[${#words[@]} - 1]}
  [[ $word == *:* && $COMP_WORDBREAKS == *:* ]] && word=${word%:*}: || word=
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$(printf %q "${candidate#"$word"}")")
  done < <(forkline complete -- "${words[@]}" 2>/dev/null)
}
complete -o default -F _forkline forkline
