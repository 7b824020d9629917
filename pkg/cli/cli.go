// Package cli gives every Sortie program the same command line: --help with
// examples, --version, a SORTIE_* variable for each flag, and the exit statuses
// 0 for success, 1 for failure and 2 for wrong usage.
package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Program describes one program to its users.
type Program struct {
	// Name is the executable's name.
	Name string
	// Summary says in a sentence or two what it does.
	Summary string
	// Examples are the lines that end its help.
	Examples []string
}

// Parse fills grammar, a pointer to a struct with kong's tags, from the
// process's arguments and environment. It ends the process after --help and
// --version, and on wrong usage. A flag tagged env:"-" has no variable.
func (p Program) Parse(grammar any, options ...kong.Option) *kong.Context {
	var standard struct {
		Version kong.VersionFlag `env:"-" help:"Print the version."`
	}
	parser := kong.Must(grammar, append([]kong.Option{
		kong.Name(p.Name),
		kong.Description(p.Summary),
		kong.Embed(&standard),
		kong.Vars{"version": p.Name + " " + Version()},
		kong.DefaultEnvars("SORTIE"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Help(p.printHelp),
	}, options...)...)
	ctx, err := parser.Parse(os.Args[1:])
	if err != nil {
		p.Exit(usageError{err})
	}
	return ctx
}

// Exit ends the process: with status 0 if err is nil, and otherwise with err on
// standard error and status 1, or 2 if it came from [Usagef].
func (p Program) Exit(err error) {
	if err == nil {
		os.Exit(0)
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", p.Name, err)
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(os.Stderr, "Try '%s --help'.\n", p.Name)
		os.Exit(2)
	}
	os.Exit(1)
}

// Usagef makes an error that [Program.Exit] reports as wrong usage.
func Usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func (p Program) printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	// A default command is selected even by a bare --help, which must still
	// list the other commands.
	if selected := ctx.Selected(); selected != nil && selected == ctx.Model.DefaultCmd && !named(ctx, selected) {
		root := *ctx
		root.Path = ctx.Path[:1]
		ctx = &root
	}
	if err := kong.DefaultHelpPrinter(options, ctx); err != nil || len(p.Examples) == 0 {
		return err
	}
	_, err := fmt.Fprintf(ctx.Stdout, "\nExamples:\n  %s\n", strings.Join(p.Examples, "\n  "))
	return err
}

// named reports whether the user typed the command's name.
func named(ctx *kong.Context, command *kong.Node) bool {
	return slices.Contains(ctx.Args, command.Name)
}
