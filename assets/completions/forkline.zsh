_forkline() {
  local -a candidates
  candidates=(${(f)"$(forkline complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a candidates || _files
}
compdef _forkline forkline
