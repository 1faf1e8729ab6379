package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
)

//go:embed samples.yaml
var samples string

// packagesCommand takes the Makefile's variables.
type packagesCommand struct {
	Release           release `embed:""`
	Group             string  `required:""`
	Regions           string  `required:""`
	Provider          string  `required:""`
	GitOpsUsers       string  `name:"gitops-users" required:""`
	Backends          string  `required:""`
	DatabaseBackends  string  `required:""`
	APIs              string  `name:"apis" required:""`
	CostCenterPattern string  `required:""`
	Output            string  `arg:""`
}

// variables has the variable that sets each of the chart's values.
var variables = map[string]string{
	"registry": "REGISTRY", "group": "GROUP", "regions": "REGIONS", "gitopsUsers": "GITOPS_USERS",
	"costCenterPattern": "COST_CENTER_PATTERN", "aws.providerPackage": "PROVIDER_PACKAGE",
	"objectbucket.backends": "BACKENDS", "postgresdatabase.backends": "DATABASE_BACKENDS",
}

func (c *packagesCommand) Run() error {
	loaded, err := c.Release.load()
	if err != nil {
		return err
	}
	values, err := c.values()
	if err != nil {
		return err
	}
	err = rendering{chart: loaded, values: values, isPackaging: true}.write(c.Output)
	if key, rest, _ := strings.Cut(fmt.Sprint(err), " "); variables[key] != "" {
		return errors.New(variables[key] + " " + rest)
	}
	return err
}

func (c *packagesCommand) values() (map[string]any, error) {
	type object = map[string]any
	values, err := loader.LoadValues(strings.NewReader(samples))
	if err != nil {
		return nil, err
	}
	given := object{
		"group": c.Group, "regions": listed(c.Regions), "gitopsUsers": listed(c.GitOpsUsers),
		"costCenterPattern": c.CostCenterPattern,
		"aws":               object{"providerPackage": c.Provider},
		"objectbucket":      object{"backends": listed(c.Backends)},
		"postgresdatabase":  object{"backends": listed(c.DatabaseBackends)},
	}
	// The orders of earlier packages have this default, wherever REGIONS lists it.
	if slices.Contains(listed(c.Regions), "eu-central-1") {
		given["defaultRegion"] = "eu-central-1"
	}
	for _, api := range listed(c.APIs) {
		given = loader.MergeMaps(given, object{fmt.Sprint(api): object{"enabled": true}})
	}
	values = loader.MergeMaps(values, given)
	// The chart refuses settings for a backend that is not chosen.
	for api, chosen := range map[string]string{"objectbucket": c.Backends, "postgresdatabase": c.DatabaseBackends} {
		settings := schema(values).at(api, "backendSettings")
		for backend := range settings {
			if !slices.Contains(listed(chosen), any(backend)) {
				delete(settings, backend)
			}
		}
	}
	return values, nil
}

// listed returns the items of a variable, as Helm has a list.
func listed(given string) []any {
	items := []any{}
	for item := range strings.FieldsSeq(strings.ReplaceAll(given, ",", " ")) {
		items = append(items, item)
	}
	return items
}

type deployCommand struct {
	Release release  `embed:""`
	Values  *os.File `required:""`
	Output  string   `arg:""`
}

func (c *deployCommand) Run() error {
	loaded, err := c.Release.load()
	if err != nil {
		return err
	}
	values, err := loader.LoadValues(c.Values)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", c.Values.Name(), err)
	}
	return rendering{chart: loaded, values: values}.write(c.Output)
}
