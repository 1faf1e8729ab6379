package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"
)

type schemasCommand struct {
	Package string `arg:"" help:"The folder with the packages' sources." type:"existingdir"`
	Output  string `arg:""`
}

const aboutBackends = "Crossplane's own fields. " +
	"A team may set only compositionSelector.matchLabels.backend, in a new order."

// A schema is a JSON Schema, or the OpenAPI schema that it is made from.
type schema map[string]any

func (s schema) at(path ...string) schema {
	for _, key := range path {
		s, _ = s[key].(map[string]any)
	}
	return s
}

// Run writes JSON Schemas for editors. They follow the XRDs, so they are retargeted with them.
func (c *schemasCommand) Run() error {
	if err := os.MkdirAll(c.Output, 0o750); err != nil {
		return err
	}
	spec, err := c.writeOrder("configuration", aboutBackends)
	if err != nil {
		return err
	}
	forBuckets := func(settings schema) {
		for _, rules := range []schema{
			settings.at("properties"),
			settings.at("properties", "tenants", "items", "properties"),
		} {
			rules.at("costCenters")["items"] = spec["costCenter"]
			// The enum takes the place of the sentence on the default.
			description := strings.ReplaceAll(fmt.Sprint(rules.at("regions")["description"]), "\n", " ")
			rules.at("regions")["description"], _, _ = strings.Cut(description, " The default")
			rules.at("regions", "items")["enum"] = spec.at("region")["enum"]
		}
	}
	return errors.Join(
		c.writeSettings("settings", "settings.json", "The platform's settings for ObjectBuckets.", forBuckets),
		c.writeSettings("miniosettings", "settings-minio.json",
			"The platform's settings for ObjectBuckets on MinIO.", forBuckets),
		c.writeFurtherAPIs(),
	)
}

func (c *schemasCommand) writeFurtherAPIs() error {
	definitions, err := fs.Glob(os.DirFS(c.Package), "*/definition.yaml")
	errs := []error{err}
	for _, definition := range definitions {
		if api := path.Dir(definition); api != "configuration" {
			errs = append(errs, c.writeFurtherAPI(api))
		}
	}
	return errors.Join(errs...)
}

// writeFurtherAPI writes the schemas of the order, and of the settings of each Composition.
func (c *schemasCommand) writeFurtherAPI(api string) error {
	aboutMachinery := "Crossplane's own fields."
	if api == strings.ToLower(databaseOffer.kind) {
		aboutMachinery = aboutBackends
	}
	_, orderErr := c.writeOrder(api, aboutMachinery)
	files, err := fs.Glob(os.DirFS(c.Package), api+"/composition*.yaml")
	errs := []error{orderErr, err}
	for _, file := range files {
		name, settingsKind, err := readComposition(filepath.Join(c.Package, file))
		if err == nil {
			err = c.writeSettings(strings.ToLower(settingsKind), "settings-"+name+".json",
				"The platform's settings for the Composition "+name+".", func(schema) {})
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// readComposition returns its name, and the kind of its first step's input.
func readComposition(file string) (name, inputKind string, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return "", "", err
	}
	var composition struct {
		Metadata struct{ Name string }
		Spec     struct {
			Pipeline []struct{ Input struct{ Kind string } }
		}
	}
	if err := yaml.Unmarshal(text, &composition); err != nil {
		return "", "", fmt.Errorf("cannot read %s: %w", file, err)
	}
	if len(composition.Spec.Pipeline) == 0 {
		return "", "", fmt.Errorf("%s has no step", file)
	}
	return composition.Metadata.Name, composition.Spec.Pipeline[0].Input.Kind, nil
}

// writeOrder writes the schema of the XRD in a folder, and returns the fields of its spec.
func (c *schemasCommand) writeOrder(folder, aboutMachinery string) (schema, error) {
	t, order, err := readSchema(filepath.Join(c.Package, folder, "definition.yaml"))
	if err != nil {
		return nil, err
	}
	// Crossplane adds fields to both.
	spec := order.at("properties", "spec", "properties")
	spec["crossplane"] = schema{"type": "object", "description": aboutMachinery}
	order.at("properties")["status"] = schema{"type": "object"}
	return spec, writeSchema(filepath.Join(c.Output, strings.ToLower(t.kind)+".json"), t, order, "spec")
}

// writeSettings writes the schema of the EnvironmentConfig for one of the function's CRDs.
func (c *schemasCommand) writeSettings(plural, file, description string, adjust func(settings schema)) error {
	_, settings, err := readSchema(filepath.Join(c.Package, "function/objectbucket.fn.crossplane.io_"+plural+".yaml"))
	if err != nil {
		return err
	}
	for _, onlyInInput := range []string{"metadata", "environmentConfig", "costCenterPattern"} {
		delete(settings.at("properties"), onlyInInput)
	}
	adjust(settings)
	config := schema{"description": description, "properties": map[string]any{"data": settings}}
	return writeSchema(filepath.Join(c.Output, file),
		objectType{apiVersion: "apiextensions.crossplane.io/v1beta1", kind: "EnvironmentConfig"}, config)
}

type objectType struct {
	apiVersion, kind string
	// refusesNamespace is set for a cluster-scoped order. A cluster would ignore its namespace.
	refusesNamespace bool
}

// readSchema converts the first version of an XRD or a CRD.
func readSchema(file string) (t objectType, s schema, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return t, nil, err
	}
	var definition struct {
		Spec struct {
			Group string `json:"group"`
			Scope string `json:"scope"`
			Names struct {
				Kind string `json:"kind"`
			} `json:"names"`
			Versions []struct {
				Name   string `json:"name"`
				Schema schema `json:"schema"`
			} `json:"versions"`
		} `json:"spec"`
	}
	if err := yaml.Unmarshal(text, &definition); err != nil {
		return t, nil, fmt.Errorf("cannot read %s: %w", file, err)
	}
	if len(definition.Spec.Versions) == 0 {
		return t, nil, fmt.Errorf("%s defines no version", file)
	}
	version := definition.Spec.Versions[0]
	s = version.Schema.at("openAPIV3Schema")
	s.convert()
	apiVersion := definition.Spec.Group + "/" + version.Name
	return objectType{apiVersion, definition.Spec.Names.Kind, definition.Spec.Scope == "Cluster"}, s, nil
}

// convert replaces what only Kubernetes understands.
func (s schema) convert() {
	if s == nil {
		return
	}
	s.at("items").convert()
	s.at("additionalProperties").convert()
	for name := range s.at("properties") {
		s.at("properties", name).convert()
		s["additionalProperties"] = false
	}
	if s["x-kubernetes-list-type"] == "set" {
		s["uniqueItems"] = true
	}
	var patterns []schema
	rules, _ := s["x-kubernetes-validations"].([]any)
	for _, r := range rules {
		rule, _ := r.(map[string]any)
		patterns = append(patterns, patternsOf(fmt.Sprint(rule["rule"]), fmt.Sprint(rule["message"]))...)
	}
	if patterns != nil {
		s["allOf"] = patterns
	}
	maps.DeleteFunc(s, func(key string, _ any) bool { return key == "format" || strings.HasPrefix(key, "x-kubernetes-") })
}

var (
	// Only a raw string of CEL can have a backslash that means the same to a pattern.
	matchCall = regexp.MustCompile(`^(!?)self\.matches\((?:r'([^']*)'|'([^'\\]*)')\)$`)
	keysRule  = regexp.MustCompile(`^self\.all\(k, k(\.matches\(.*\))\)$`)
)

// patternsOf translates a CEL rule that only matches patterns, and no other rule.
// The keyword for a message is yaml-language-server's.
func patternsOf(rule, message string) []schema {
	if keys := keysRule.FindStringSubmatch(rule); keys != nil {
		if patterns := patternsOf("self"+keys[1], message); patterns != nil {
			return []schema{{"propertyNames": patterns[0]}}
		}
	}
	var patterns []schema
	for term := range strings.SplitSeq(rule, " && ") {
		switch call := matchCall.FindStringSubmatch(term); {
		case call == nil:
			return nil
		case call[1] == "!":
			// For "not", an editor shows no message of ours. It does for a pattern that nothing matches.
			patterns = append(patterns, schema{
				"if":   schema{"pattern": call[2] + call[3]},
				"then": schema{"pattern": `[^\s\S]`, "patternErrorMessage": message},
			})
		default:
			patterns = append(patterns, schema{"pattern": call[2] + call[3], "patternErrorMessage": message})
		}
	}
	return patterns
}

func writeSchema(file string, t objectType, s schema, required ...string) error {
	text := schema{"type": "string"}
	metadata := schema{"name": text, "namespace": text}
	if t.refusesNamespace {
		delete(metadata, "namespace")
	}
	for _, field := range []string{"labels", "annotations"} {
		metadata[field] = schema{"type": "object", "additionalProperties": text}
	}
	// kubectl get prints these.
	for _, field := range []string{
		"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "finalizers", "generateName",
		"generation", "managedFields", "ownerReferences", "resourceVersion", "uid",
	} {
		metadata[field] = schema{"doNotSuggest": true}
	}
	maps.Copy(s.at("properties"), schema{
		"apiVersion": schema{"type": "string", "enum": []string{t.apiVersion}},
		"kind":       schema{"type": "string", "enum": []string{t.kind}},
		"metadata": schema{
			"type": "object", "properties": metadata,
			"required": []string{"name"}, "additionalProperties": false,
		},
	})
	maps.Copy(s, schema{
		"$schema":              "http://json-schema.org/draft-07/schema#",
		"$comment":             "Generated by make generate. Do not edit.",
		"title":                t.kind,
		"type":                 "object",
		"required":             append([]string{"apiVersion", "kind", "metadata"}, required...),
		"additionalProperties": false,
	})
	out, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return os.WriteFile(file, append(out, '\n'), 0o600)
}
