package main

import (
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/registry"
)

const (
	chartFolder        = "charts/objectbucket"
	annotationRegistry = "objectbucket.fn.crossplane.io/registry"
)

var versionPattern = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

// A release says where the chart and the packages are published.
type release struct {
	Registry string `required:""`
	Version  string `required:""`
}

// load returns the chart as it is published.
func (r release) load() (*chart.Chart, error) {
	if !versionPattern.MatchString(r.Version) {
		return nil, fmt.Errorf("VERSION has %q: give a semantic version, such as v1.2.3", r.Version)
	}
	c, err := loader.LoadDir(chartFolder)
	if err != nil {
		return nil, fmt.Errorf("cannot read the chart: %w", err)
	}
	c.Metadata.Version, c.Metadata.AppVersion = strings.TrimPrefix(r.Version, "v"), r.Version
	c.Metadata.Annotations[annotationRegistry] = r.Registry
	return c, nil
}

type chartCommand struct {
	Release release `embed:""`
	Output  string  `arg:"" help:"The folder for the archive."`
}

func (c *chartCommand) Run() error {
	loaded, err := c.Release.load()
	if err != nil {
		return err
	}
	_, err = chartutil.Save(loaded, c.Output)
	return err
}

type pushCommand struct {
	Archive  string `arg:"" type:"existingfile"`
	Registry string `arg:""`
}

// Run uses Docker's logins, as crossplane xpkg push does.
func (c *pushCommand) Run() error {
	loaded, err := loader.LoadFile(c.Archive)
	if err != nil {
		return fmt.Errorf("cannot read the chart: %w", err)
	}
	archive, err := os.ReadFile(c.Archive)
	if err != nil {
		return err
	}
	options := []registry.ClientOption{registry.ClientOptWriter(os.Stdout)}
	if isLoopback(c.Registry) {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	if err == nil {
		_, err = client.Push(archive, c.Registry+"/charts/"+loaded.Name()+":"+loaded.Metadata.Version)
	}
	if err != nil {
		return fmt.Errorf("cannot publish the chart: %w", err)
	}
	return nil
}

// The Crossplane CLI also speaks plain HTTP to such a registry.
func isLoopback(repository string) bool {
	address, _, _ := strings.Cut(repository, "/")
	host, _, _ := strings.Cut(address, ":")
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
