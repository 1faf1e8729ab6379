package xr

import (
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// SettingsState says whether an API's settings can be used.
type SettingsState struct {
	// Config is the name of the EnvironmentConfig, or "".
	Config    string
	IsMissing bool

	InputFaults, ConfigFaults fault.List
}

// Problem returns the message for InvalidSettings, or "".
func (s *SettingsState) Problem() string {
	config := "the EnvironmentConfig " + s.Config
	switch {
	case s.InputFaults.Any():
		return "the Settings in the Composition: " + s.InputFaults.String()
	case s.IsMissing:
		return config + " is missing: orders wait until the platform team creates it. Empty data selects the defaults"
	case s.ConfigFaults.Any():
		return config + ": " + s.ConfigFaults.String()
	default:
		return ""
	}
}

// FaultsOf returns the faults of the layer that has a root.
func (s *SettingsState) FaultsOf(root string) *fault.List {
	if root == "" {
		return &s.InputFaults
	}
	return &s.ConfigFaults
}

// ReadSettings calls read for the step's input, and then for the data of the
// EnvironmentConfig that the input names. Each overrides the one before, field by field.
// The root is "" or "data". While the look-up is pending, there is no second call.
func ReadSettings(req *Request, kind string, read func(from *structpb.Struct, root string, faults *fault.List)) SettingsState {
	var s SettingsState
	// Generated Compositions give their inputs metadata, which means nothing.
	input := pbstruct.Without(req.Input, "metadata")
	CheckSettingsType(fault.Checker{Faults: &s.InputFaults}, TypeOf(input), kind)
	read(input, "", &s.InputFaults)

	s.Config = pbstruct.Text(input, "environmentConfig")
	if s.Config == "" {
		return s
	}
	if len(validation.IsDNS1123Subdomain(s.Config)) > 0 {
		s.InputFaults.Addf("environmentConfig", "%s is not valid: write the name of an EnvironmentConfig", fault.Quote(s.Config))
		return s
	}
	config := req.Lookups.Named(EnvironmentConfigType, "", s.Config)
	s.IsMissing = config.Known && config.First() == nil
	if config.First() != nil {
		data := SettingsIn(config.First(), &s.ConfigFaults)
		CheckSettingsType(fault.Checker{Root: "data", Faults: &s.ConfigFaults}, TypeOf(data), kind)
		read(data, "data", &s.ConfigFaults)
	}
	return s
}

// CheckSettingsType checks the apiVersion and the kind of settings, which may leave both out.
func CheckSettingsType(c fault.Checker, t Type, kind string) {
	c.Require(t.APIVersion == "" || t.APIVersion == v1beta1.APIVersion, "apiVersion", t.APIVersion, "write "+v1beta1.APIVersion)
	c.Require(t.Kind == "" || t.Kind == kind, "kind", t.Kind, "write "+kind)
}

// SettingsIn returns the data of an EnvironmentConfig. Fields that only a step's input can have are faults.
func SettingsIn(config *structpb.Struct, faults *fault.List) *structpb.Struct {
	var holder struct {
		Data *structpb.Struct `json:"data"`
	}
	pbstruct.Decode(config, &holder, "", pbstruct.IgnoreUnknown, faults)
	if _, given := holder.Data.GetFields()["metadata"]; given {
		faults.Addf("data.metadata", "has no effect here: remove it")
	}
	if name := pbstruct.Text(holder.Data, "environmentConfig"); name != "" {
		faults.Addf("data.environmentConfig", "%s has no effect here: remove it", fault.Quote(name))
	}
	if pbstruct.Text(holder.Data, "costCenterPattern") != "" {
		faults.Addf("data.costCenterPattern", "has no effect here, because the XRD must agree: remove it, and build the package with COST_CENTER_PATTERN")
	}
	return holder.Data
}
