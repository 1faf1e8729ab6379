package settings

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Restricted is the default level of Pod Security.
const Restricted = "restricted"

// PodSecurityLevels are in the order of what they allow.
var PodSecurityLevels = []string{Restricted, "baseline", "privileged"}

var (
	prefixPattern = regexp.MustCompile(`^([!-~][ -~]{0,127})?$`)
	globPattern   = regexp.MustCompile(`^[a-z0-9*?-]{1,63}$`)
)

func check(c fault.Checker, s *v1beta1.TenantNamespaceSettings) {
	if p := s.GroupPrefix; p != nil {
		// A team named authenticated would give everybody access.
		c.Require(prefixPattern.MatchString(*p) && !strings.HasPrefix(*p, "system:"), "groupPrefix", *p, "write up to 128 ASCII characters that do not start with system:")
	}
	if level := s.PodSecurity; level != nil {
		c.Require(slices.Contains(PodSecurityLevels, *level), "podSecurity", *level, "write "+fault.OneOf(PodSecurityLevels))
	}
	order.CheckNamespaces(c.Field("ingressNamespaces"), s.IngressNamespaces, c.Faults)
	c.Each("importable", s.Importable, globPattern.MatchString, "use a-z, 0-9, hyphens and the wildcards * and ?")
	for _, team := range slices.Sorted(maps.Keys(s.Accounts)) {
		c.Require(order.IsLabelValue(team), fault.Key("accounts", team), team, "write a team's name, as in spec.team")
		role := s.Accounts[team].RoleARN
		c.Require(aws.IsRoleARN(role), fault.Key("accounts", team)+".roleArn", role, aws.RoleRule)
	}
	if s.Monitoring != nil {
		checkMonitoring(c.Under("monitoring"), s.Monitoring)
	}
	if s.PodIdentity != nil {
		checkPodIdentity(c.Under("podIdentity"), s.PodIdentity)
	}
}

func checkMonitoring(c fault.Checker, m *v1beta1.Monitoring) {
	c.Require(m.Port == "" || len(validation.IsValidPortName(m.Port)) == 0, "port", m.Port, "write the name of a container port, such as metrics")
	for _, key := range slices.Sorted(maps.Keys(m.Labels)) {
		field := fault.Key("labels", key)
		c.Require(len(validation.IsQualifiedName(key)) == 0, field, key, "write a label's key, such as release")
		c.Require(len(validation.IsValidLabelValue(m.Labels[key])) == 0, field, m.Labels[key],
			"use up to 63 letters, digits and _.-")
	}
}

func checkPodIdentity(c fault.Checker, p *v1beta1.TenantPodIdentity) {
	c.Require(aws.IsRoleARN(p.RoleARN), "roleArn", p.RoleARN, aws.RoleRule)
	c.Require(aws.IsClusterARN(p.ClusterARN), "clusterArn", p.ClusterARN, aws.ClusterRule)
	xr.CheckConfigRef(c, p.ProviderConfigRef)
}
