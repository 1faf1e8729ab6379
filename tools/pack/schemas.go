package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"
)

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

// addSchemas adds the JSON Schemas for editors to files. They follow the rendered XRDs and Compositions.
func addSchemas(rendered, files map[string]string) error {
	for name, text := range rendered {
		if path.Base(name) != "definition.yaml" {
			continue
		}
		t, order, err := readSchema([]byte(text))
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", name, err)
		}
		aboutMachinery := "Crossplane's own fields."
		spec := order.at("properties", "spec", "properties")
		for file, text := range rendered {
			if matches, _ := path.Match(path.Dir(name)+"/composition*.yaml", file); !matches {
				continue
			}
			var c composition
			if err := yaml.Unmarshal([]byte(text), &c); err != nil {
				return fmt.Errorf("cannot read %s: %w", file, err)
			}
			if c.Metadata.Labels.Backend != "" {
				aboutMachinery = aboutBackends
			}
			if err := addSettingsSchema(c, spec, files); err != nil {
				return err
			}
		}
		// Crossplane adds fields to both.
		spec["crossplane"] = schema{"type": "object", "description": aboutMachinery}
		order.at("properties")["status"] = schema{"type": "object"}
		files["deploy/schemas/"+strings.ToLower(t.kind)+".json"], err = objectSchema(t, order, "spec")
		if err != nil {
			return err
		}
	}
	return nil
}

type composition struct {
	Metadata struct {
		Name   string
		Labels struct{ Backend string }
	}
	Spec struct {
		Pipeline [1]struct {
			Input struct{ Kind, EnvironmentConfig string }
		}
	}
}

// addSettingsSchema adds that of a Composition's EnvironmentConfig. It takes the fields of the order's spec.
func addSettingsSchema(c composition, spec schema, files map[string]string) error {
	input := c.Spec.Pipeline[0].Input
	settings, err := settingsSchema(input.Kind)
	if err != nil {
		return err
	}
	// These are the settings of buckets.
	if settings.at("properties", "regions") != nil {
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
	config := schema{
		"description": "The platform's settings for the Composition " + c.Metadata.Name + ".",
		"properties":  map[string]any{"data": settings},
	}
	name := strings.TrimPrefix("-"+input.EnvironmentConfig, "-objectbucket")
	files["deploy/schemas/settings"+name+".json"], err = objectSchema(
		objectType{apiVersion: "apiextensions.crossplane.io/v1beta1", kind: "EnvironmentConfig"}, config)
	return err
}

// settingsSchema returns the schema of an EnvironmentConfig's data, from one of the function's CRDs.
func settingsSchema(kind string) (schema, error) {
	file := "package/function/objectbucket.fn.crossplane.io_" + strings.ToLower(kind) + ".yaml"
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	_, settings, err := readSchema(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", file, err)
	}
	onlyInInput := []string{"metadata", "environmentConfig", "costCenterPattern"}
	if settings.at("properties", "regions") != nil {
		onlyInInput = append(onlyInInput, "defaultRegion")
	}
	for _, field := range onlyInInput {
		delete(settings.at("properties"), field)
	}
	return settings, nil
}

type objectType struct {
	apiVersion, kind string
	// refusesNamespace is set for a cluster-scoped order. A cluster would ignore its namespace.
	refusesNamespace bool
}

// readSchema converts the first version of an XRD or a CRD.
func readSchema(text []byte) (t objectType, s schema, err error) {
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
		return t, nil, err
	}
	if len(definition.Spec.Versions) == 0 {
		return t, nil, errors.New("it defines no version")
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

// objectSchema returns the schema of a whole object.
func objectSchema(t objectType, s schema, required ...string) (string, error) {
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
		"$comment":             "Generated. Do not edit.",
		"title":                t.kind,
		"type":                 "object",
		"required":             append([]string{"apiVersion", "kind", "metadata"}, required...),
		"additionalProperties": false,
	})
	return s.text()
}

func (s schema) text() (string, error) {
	out, err := json.MarshalIndent(s, "", "  ")
	return string(out) + "\n", err
}
