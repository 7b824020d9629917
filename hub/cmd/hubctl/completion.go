package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sortie/sortie/hub/internal/admin"
)

// completeTimeout keeps a stuck hub from freezing the operator's shell.
const completeTimeout = 500 * time.Millisecond

// Each script passes the words before the cursor to the hidden command
// "complete", and offers file names if that prints nothing.
var completionScripts = map[string]string{
	"bash": `_hubctl() {
    local IFS=$'\n'
    COMPREPLY=($(compgen -W "$(hubctl complete "${COMP_WORDS[@]:0:COMP_CWORD}" 2>/dev/null)" -- "${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _hubctl hubctl
`,
	"zsh": `#compdef hubctl
_hubctl() {
    compadd -- ${(f)"$(hubctl complete "${(@)words[1,CURRENT-1]}" 2>/dev/null)"} || _files
}
if [[ $funcstack[1] == _hubctl ]]; then _hubctl; else compdef _hubctl hubctl; fi
`,
	"fish": `complete -c hubctl -f -a '(hubctl complete (commandline -opc) 2>/dev/null; or true)'
complete -c hubctl -F -n '__fish_seen_subcommand_from backup'
complete -c hubctl -l data-dir -r -F
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of: ${enum}."`
}

func (c completionCommand) Run() error {
	_, err := fmt.Print(completionScripts[c.Shell])
	return err
}

type completeCommand struct {
	Words []string `arg:"" help:"The command line so far, from the program's name."`
}

// Run prints the words that may come next, one to a line.
func (complete completeCommand) Run(c *console, parsed *kong.Context) error {
	node := parsed.Model.Node
	words := slices.DeleteFunc(complete.Words[1:], func(word string) bool { return word == "=" }) // as bash splits them
	for i, word := range words {
		if word == "--data-dir" && i+1 == len(words) {
			return nil
		} else if word == "--data-dir" {
			c.dirs = []string{kong.ExpandPath(words[i+1])}
		} else if at := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word }); at >= 0 {
			node = node.Children[at]
		}
	}
	var next []string
	for _, child := range node.Children {
		if !child.Hidden {
			next = append(next, child.Name)
		}
	}
	for _, argument := range node.Positional {
		switch {
		case argument.Name == "file":
			return nil
		case argument.Enum != "":
			next = append(next, argument.EnumSlice()...)
		default:
			var rooms []admin.Room
			_ = c.call(completeTimeout, admin.RouteRooms, nil, &rooms) // with no hub there are none
			for _, room := range rooms {
				next = append(next, strconv.Itoa(room.ID))
			}
		}
	}
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		next = append(next, "--"+flag.Name)
	}
	_, err := fmt.Println(strings.Join(next, "\n"))
	return err
}
