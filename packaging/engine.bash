# Bash completion for engine(1). It asks the program for every list of words.

# The first column of what `engine $@` prints. No word that was typed reaches the program as a
# game, since to load a plugin is to run it.
_engine_terms() {
    "$program" "$@" 2>/dev/null | sed -En 's/^  (-., )?([^ ]+).*/\2/p'
}

# Offers those of the lines $1 that start with the current word. One that ends in "=" wants more.
_engine_offer() {
    local word
    while read -r word; do
        [[ -n $word && $word == "$cur"* ]] && COMPREPLY+=("$word")
    done <<<"$1"
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
}

# Completes the value of flag or key $1, whose form in the help is $2.
_engine_value() {
    case $1 in
    --game | engine.game)
        if [[ $cur == [.~]* || $cur == */* ]]; then
            _filedir so
        else
            _engine_offer "$(_engine_terms list games)"
        fi
        ;;
    --strategy | search.strategy) _engine_offer "$(_engine_terms list strategies)" ;;
    search.heuristic) _engine_offer "$(_engine_terms list heuristics)" ;;
    --strategies)
        local chosen=${cur%"${cur##*,}"}
        _engine_offer "$(_engine_terms list strategies | awk -v c="$chosen" '{ print c $0 }')"
        ;;
    --plot) _filedir svg ;;
    --size | --parts) ;;
    --set | --vary)
        local keys key=${cur%%=*} chosen=''
        keys=$(_engine_terms list options)
        if [[ $cur == *=* ]]; then
            cur=${cur#*=}
            # Of a list of values, only the last is completed.
            [[ $1 == --set ]] || chosen=${cur%"${cur##*,}"}
            cur=${cur#"$chosen"}
            _engine_value "$key" "$(_engine_form "$key" "$keys")"
            COMPREPLY=("${COMPREPLY[@]/#/$chosen}")
        else
            _engine_offer "$(_engine_without_forms "$keys")"
        fi
        ;;
    *)
        case $2 in
        *'|'*) _engine_offer "${2//|/$'\n'}" ;;
        DIR) _filedir -d ;;
        FILE | TEXT) _filedir ;;
        esac
        ;;
    esac
}

# What follows "$1=" in the lines $2.
_engine_form() {
    awk -F= -v name="$1" '$1 == name { print $2 }' <<<"$2"
}

_engine_without_forms() {
    awk '{ sub(/=.*/, "="); print }' <<<"$1"
}

_engine() {
    local cur prev words cword split
    _init_completion -s || return
    local program=${words[0]/#\~/$HOME} commands command='' word flags form
    commands=$(_engine_terms --help | grep '^[a-z]')
    for word in "${words[@]:1:cword-1}"; do
        [[ -z $command ]] && grep -qxFe "$word" <<<"$commands" && command=$word
    done
    flags=$(_engine_terms "${command:-solve}" --help | grep '^--')
    [[ $prev != -o ]] || prev=--output
    form=$(_engine_form "$prev" "$flags")

    if [[ -n $form || $prev == --set ]] || $split; then
        _engine_value "$prev" "$form"
    elif [[ $cur == -* ]]; then
        _engine_offer "$(_engine_without_forms "$flags")"
    elif [[ $command == list ]]; then
        _engine_offer $'games\nstrategies\nheuristics\noptions'
    elif [[ $command != new ]]; then
        [[ -n $command ]] || _engine_offer "$commands"
        _filedir
    fi
}

complete -F _engine engine
