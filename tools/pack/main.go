// Command pack turns the chart into the packages and deploy/, and publishes it. It needs neither Docker nor Helm.
package main

import "github.com/alecthomas/kong"

type cli struct {
	Packages packagesCommand `cmd:"" help:"Render the chart into the packages' sources and deploy/."`
	Deploy   deployCommand   `cmd:"" help:"Render the files that go with an installed chart, from its values."`
	Chart    chartCommand    `cmd:"" help:"Write the chart's archive."`
	Push     pushCommand     `cmd:"" help:"Publish the chart's archive."`
	Values   valuesCommand   `cmd:"" help:"Write the schema of the chart's values."`
	Image    imageCommand    `cmd:"" help:"Write the runtime image of a binary to a tarball."`
}

func main() {
	ctx := kong.Parse(&cli{})
	ctx.FatalIfErrorf(ctx.Run())
}
