package xr

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/installation"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Settings are what the settings of all APIs have in common, and whether they can be used.
type Settings struct {
	// Config is the name of the EnvironmentConfig, or "".
	Config               string
	IsMissing, IsPending bool

	InputFaults, ConfigFaults fault.List

	Installation      string
	CostCenterPattern *costcenter.Rule
	CostCenters       []string
	Tenants           Tenants
}

// Problem returns the message for InvalidSettings, or "".
func (s *Settings) Problem() string {
	switch {
	case s.InputFaults.Any():
		return "the Settings in the Composition: " + s.InputFaults.String()
	case s.IsMissing:
		return "the EnvironmentConfig " + s.Config + " is missing: orders wait until the platform team creates it. Empty data selects the defaults"
	case s.ConfigFaults.Any():
		return "the EnvironmentConfig " + s.Config + ": " + s.ConfigFaults.String()
	default:
		return ""
	}
}

// AreUsable reports whether they are complete and sound. Any others withdraw nothing from an order on hold.
func (s *Settings) AreUsable() bool { return !s.IsPending && s.Problem() == "" }

// KnowsInstallation is still true beside a fault in another setting.
func (s *Settings) KnowsInstallation() bool {
	isFaulty := s.InputFaults.Has("installation") || s.InputFaults.Has("environmentConfig") ||
		s.ConfigFaults.Has("data.installation")
	return !s.IsPending && !s.IsMissing && !isFaulty
}

// CheckerAt is for a fault that shows only later, in the layer that has a root.
func (s *Settings) CheckerAt(root string) fault.Checker {
	if strings.HasPrefix(root, "data") {
		return fault.Checker{Root: root, Faults: &s.ConfigFaults}
	}
	return fault.Checker{Root: root, Faults: &s.InputFaults}
}

// CheckCostCenter holds an order's cost center, if it has one, to the setting costCenters.
func (s *Settings) CheckCostCenter(costCenter string, faults *fault.List) {
	if problem := costcenter.Refuse(s.CostCenters, costCenter); problem != "" && costCenter != "" {
		faults.AddCodef(fault.NotOffered, "spec.costCenter", "%s %s", fault.Quote(costCenter), problem)
	}
}

// A Layer is one source of settings: the step's input, the EnvironmentConfig's data, or a tenant.
type Layer struct {
	fault.Checker
	From     *structpb.Struct
	IsTenant bool
}

// DecodeLayer reads a layer as an API's type of settings, without the fields that the caller reads by itself.
func DecodeLayer[T any](l Layer, without ...string) *T {
	var into T
	pbstruct.Decode(pbstruct.Without(l.From, without...), &into, l.Root, pbstruct.RefuseUnknown, l.Faults)
	return &into
}

// ReadSettings lays the step's input over an API's defaults, then the EnvironmentConfig that the input names, and then
// the namespace's tenant. Overlay checks a layer and takes its fields. It must replace a map, and never edit one.
func ReadSettings[T any](req *Request, kind, namespace string, into *T, overlay func(*T, Layer)) Settings {
	var s Settings
	apply := func(l Layer) {
		overlay(into, l)
		s.overlay(l)
	}
	var tenant *Layer
	read := func(from *structpb.Struct, root string) {
		c := s.CheckerAt(root)
		checkType(c, TypeOf(from), kind)
		from, tenants := cutTenants(from)
		if apply(Layer{Checker: c, From: from}); tenants == nil {
			return
		}
		var others []Layer
		s.Tenants = tenants
		tenant, others = tenants.layers(c, namespace, req.ChecksAllSettings)
		for _, l := range others {
			overlay(new(*into), l)
			s.checkCostCenters(l)
		}
	}

	// Generated Compositions give their inputs metadata, which means nothing.
	input := pbstruct.Without(req.Input, "metadata")
	s.CostCenterPattern = costcenter.RuleIn(input, &s.InputFaults)
	read(input, "")
	if data := s.lookUpConfig(req.Lookups, pbstruct.Text(input, "environmentConfig")); data != nil {
		read(data, "data")
	}
	if tenant != nil {
		apply(*tenant)
	}
	return s
}

func checkType(c fault.Checker, t Type, kind string) {
	c.Require(t.APIVersion == "" || t.APIVersion == v1beta1.APIVersion, "apiVersion", t.APIVersion,
		"write "+v1beta1.APIVersion)
	c.Require(t.Kind == "" || t.Kind == kind, "kind", t.Kind, "write "+kind)
}

func (s *Settings) overlay(l Layer) {
	// An empty variable must not pass for no installation, which changes every name.
	if id, isGiven := l.From.GetFields()["installation"]; isGiven {
		s.Installation = id.GetStringValue()
		l.Require(installation.IsValid(s.Installation), "installation", s.Installation, installation.Fix)
	}
	if s.checkCostCenters(l); pbstruct.At(l.From, "costCenters").GetListValue() != nil {
		s.CostCenters = pbstruct.Texts(l.From, "costCenters")
	}
}

func (s *Settings) checkCostCenters(l Layer) {
	l.Each("costCenters", pbstruct.Texts(l.From, "costCenters"), s.CostCenterPattern.Allows, s.CostCenterPattern.Fix)
}

// lookUpConfig returns the data of an EnvironmentConfig, or nil. Fields that only a step's input can have are faults.
func (s *Settings) lookUpConfig(l *Lookups, name string) *structpb.Struct {
	isValid := len(validation.IsDNS1123Subdomain(name)) == 0
	if name == "" || !s.CheckerAt("").Require(isValid, "environmentConfig", name,
		"write the name of an EnvironmentConfig") {
		return nil
	}
	answer := l.Named(EnvironmentConfigType, "", name)
	s.Config, s.IsPending, s.IsMissing = name, !answer.Known, answer.Known && answer.First() == nil
	if answer.First() == nil {
		return nil
	}
	var config struct {
		Data *structpb.Struct `json:"data"`
	}
	pbstruct.Decode(answer.First(), &config, "", pbstruct.IgnoreUnknown, &s.ConfigFaults)
	if _, isGiven := config.Data.GetFields()["metadata"]; isGiven {
		s.ConfigFaults.Addf("data.metadata", "has no effect here: remove it")
	}
	if name := pbstruct.Text(config.Data, "environmentConfig"); name != "" {
		s.ConfigFaults.Addf("data.environmentConfig", "%s has no effect here: remove it", fault.Quote(name))
	}
	if pbstruct.Text(config.Data, "costCenterPattern") != "" {
		s.ConfigFaults.Addf("data.costCenterPattern", "has no effect here, because the XRD must agree: remove it, and set costCenterPattern in the chart's values, or COST_CENTER_PATTERN for the packages")
	}
	return cmp.Or(config.Data, &structpb.Struct{})
}

// Override takes a setting if a layer has it, and reports whether it has.
func Override[T any](into, from *T) bool {
	if from != nil {
		*into = *from
	}
	return from != nil
}

// OverrideList is Override for a list.
func OverrideList[T any](into *[]T, from []T) {
	if from != nil {
		*into = from
	}
}

// OverrideMap is Override for a map that replaces the earlier one.
func OverrideMap[T any](into *map[string]T, from map[string]T) {
	if from != nil {
		*into = from
	}
}

// CheckConfigRef checks the setting providerConfigRef, which may be nil.
func CheckConfigRef(c fault.Checker, ref *v1beta1.ProviderConfigRef) {
	if ref != nil {
		c.Require(isConfigKind(ref.Kind), "providerConfigRef.kind", ref.Kind, "write ClusterProviderConfig or ProviderConfig")
		c.Require(len(validation.IsDNS1123Subdomain(ref.Name)) == 0, "providerConfigRef.name", ref.Name,
			"write that object's name")
	}
}
