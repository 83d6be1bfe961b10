function __forkline_candidates
  set -l current (commandline -ct)
  forkline complete -- (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c forkline -f -a '(__forkline_candidates)'
complete -c forkline -F -n '__fish_seen_subcommand_from open handoff fork'
