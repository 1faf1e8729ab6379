package main

import (
	"io"
	"os"

	"github.com/alecthomas/kong"
	"github.com/crossplane/function-sdk-go/errors"

	"example.com/platform/function-objectbucket/internal/convert"
)

const exitLeftOver = 2

type convertCommand struct {
	File              string `arg:"" default:"-" help:"A file with the output of terraform show -json, or - for standard input."`
	Namespace         string `default:"default" help:"The namespace of the orders." short:"n"`
	CostCenter        string `help:"The cost center of every order. The default is each bucket's tag cost-center." placeholder:"ID"`
	CostCenterPattern string `help:"The pattern of a cost center, if the platform has its own." placeholder:"REGEXP"`
	Group             string `default:"platform.example.com" help:"The API group of the orders."`
	OrdersOnly        bool   `help:"Leave the settings out, so that the output can be applied."`
}

func (c *convertCommand) Help() string {
	return "It converts only buckets. It exits 0, or 2 if something is left over for you to decide, or 1 for a fault."
}

func (c *convertCommand) Run(ctx *kong.Context) error {
	if info, err := os.Stdin.Stat(); c.File == "-" && err == nil && info.Mode()&os.ModeCharDevice != 0 {
		return errors.New("no state: name a file, or run terraform show -json | function-objectbucket convert")
	}
	leftOver, err := c.run(os.Stdin, ctx.Stdout)
	if err == nil && leftOver {
		ctx.Exit(exitLeftOver)
	}
	return err
}

func (c *convertCommand) run(stdin io.Reader, stdout io.Writer) (leftOver bool, err error) {
	options := convert.Options{
		Namespace: c.Namespace, Group: c.Group, OrdersOnly: c.OrdersOnly,
		CostCenter: c.CostCenter, CostCenterPattern: c.CostCenterPattern,
	}
	if err := options.Validate(); err != nil {
		return false, err
	}
	name, from := "standard input", stdin
	if c.File != "-" {
		if info, err := os.Stat(c.File); err == nil && info.IsDir() {
			return false, errors.Errorf("%s is a folder: run terraform show -json in it, and convert the output", c.File)
		}
		file, err := os.Open(c.File)
		if err != nil {
			return false, errors.Wrap(err, "cannot read the state")
		}
		defer file.Close() //nolint:errcheck // It is only read.
		name, from = c.File, file
	}
	result, err := convert.Convert(from, options)
	if err != nil {
		return false, errors.Errorf("%s %w", name, err)
	}
	_, err = result.WriteTo(stdout)
	return result.LeftOver() > 0, errors.Wrap(err, "cannot write the orders")
}
