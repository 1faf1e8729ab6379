// Command pack prepares what crossplane xpkg build needs, with no Docker engine.
package main

import "github.com/alecthomas/kong"

type cli struct {
	Retarget retargetCommand `cmd:"" help:"Copy the manifests, rewritten for another registry, version, API group, regions, cost center, provider, backends or APIs."`
	Schemas  schemasCommand  `cmd:"" help:"Write the JSON Schemas of the orders and the settings, for editors."`
	Image    imageCommand    `cmd:"" help:"Write the runtime image of a binary to a tarball."`
}

func main() {
	ctx := kong.Parse(&cli{})
	ctx.FatalIfErrorf(ctx.Run())
}
