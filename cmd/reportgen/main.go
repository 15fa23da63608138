// Command reportgen builds statistical reports from YAML specs. See docs/cli.md.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/reportgen/reportgen/pipeline"
)

// exitInterrupted is what a shell reports for a program that Ctrl-C ended.
const exitInterrupted = 130

func main() {
	tuneGC()
	// A reader that goes away, as head does, must not end a build half done.
	signal.Ignore(syscall.SIGPIPE)
	// The first signal lets the run clean up; a second one ends it at once.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run is the whole program. It returns the exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := newConsole(stdout, stderr)
	root := rootCommand(c)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	c.clearProgress()
	switch {
	case errors.Is(err, context.Canceled):
		c.complain("reportgen: interrupted; reports that were not finished are as they were")
		return exitInterrupted
	case err != nil:
		c.refusal(err)
		return int(pipeline.Failed)
	}
	return int(c.status)
}
