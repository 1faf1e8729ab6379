package main

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"example.com/platform/function-objectbucket/internal/commands"
)

// streams are a command's standard input, output and error.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

type commonFlags struct {
	Settings  []string `help:"A file with the EnvironmentConfigs, Compositions or step inputs of any of the APIs. You can give it more than once. Without it, the defaults apply." placeholder:"FILE" sep:"none"`
	Namespace string   `default:"default" help:"The namespace of orders that name none. Cluster-scoped kinds ignore it." short:"n"`
}

// Go collects garbage whenever its heap doubles, which is all the time if the heap is
// tiny. Memory that is never touched counts for that, and takes no room.
var ballast []byte //nolint:unused // It only has to stay reachable.

func (c commonFlags) options(s streams) commands.Options {
	ballast = make([]byte, 12<<20)
	return commands.Options{
		APIs: apis, Settings: c.Settings, Namespace: c.Namespace,
		Stdin: s.in, Stdout: s.out, Stderr: s.err,
	}
}

// kindsHelp is the help that check, preview and diff share.
func kindsHelp() string {
	return "The files can mix these kinds of orders: " + strings.Join(kinds(), ", ") + "."
}

type checkCommand struct {
	Common commonFlags `embed:""`
	Orders []string    `arg:"" help:"Files or folders with orders, or - for standard input." name:"order"`
	Output string      `default:"text" enum:"text,github" help:"Write the faults as text, or as annotations for github." short:"o"`
}

func (*checkCommand) Help() string { return kindsHelp() }

func (c *checkCommand) Run(s streams) error {
	return commands.Check(c.Common.options(s), c.Orders, c.Output == "github")
}

type previewCommand struct {
	Common    commonFlags `embed:""`
	Orders    []string    `arg:"" help:"Files or folders with orders, or - for standard input." name:"order"`
	Output    string      `default:"yaml" enum:"yaml,json,summary" help:"Print the resources as yaml or json, or a summary in words." short:"o"`
	KeepGoing bool        `help:"Print the orders without a fault, even if others have one. The exit code is still 1."`
}

func (*previewCommand) Help() string { return kindsHelp() }

func (c *previewCommand) Run(s streams) error {
	return commands.Preview(c.Common.options(s), c.Orders, c.Output, c.KeepGoing)
}

type diffCommand struct {
	Common      commonFlags `embed:""`
	Old         string      `arg:"" help:"A file or folder with the orders as they are, or what kubectl get prints of orders and their resources."`
	New         string      `arg:"" help:"A file or folder with the orders as they would be."`
	OldSettings []string    `help:"The settings as they are, if --settings changes them. You can give it more than once." placeholder:"FILE" sep:"none"`
	Output      string      `default:"text" enum:"text,markdown" help:"Write text, or markdown for a pull request." short:"o"`
}

func (*diffCommand) Help() string { return kindsHelp() }

func (c *diffCommand) Run(s streams) error {
	return commands.Diff(c.Common.options(s), commands.DiffOptions{
		Old: c.Old, New: c.New, OldSettings: c.OldSettings,
		Markdown: c.Output == "markdown", Colour: wantsColour(s.out),
	})
}

func wantsColour(out io.Writer) bool {
	file, isFile := out.(*os.File)
	isTerminal := isFile && term.IsTerminal(int(file.Fd()))
	return isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
