# Completion for bash. Options are read from --help, so they cannot drift.
_layerscope() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command= words=
    case ${COMP_WORDS[1]} in report | export | sql | source | diff | compare | digest) command=${COMP_WORDS[1]} ;; esac
    case $previous in
    --table | --chart | --format | --group | --unit | --cost | --gate | --theme | --view)
        # A wrong value is answered with the right ones.
        words=$("$1" $command . . "$previous" '?' 2>&1 | sed -n 's/.* takes one of \(.*\), not .*/\1/p' | tr -d ,)
        ;;
    *)
        if [[ $word == -* ]]; then
            words=$("$1" $command --help | grep -oE '^  -[-a-z]+')
        elif ((COMP_CWORD == 1)); then
            mapfile -t COMPREPLY < <(compgen -W "$("$1" --help | sed -n 's/^  layerscope[-cli]* \([a-z]\+\).*/\1/p')" -f -- "$word")
            return
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -o filenames -F _layerscope layerscope layerscope-cli
