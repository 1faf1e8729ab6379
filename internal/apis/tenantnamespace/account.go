package tenantnamespace

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type providerConfigSpec struct {
	Credentials credentials   `json:"credentials"`
	Roles       []assumedRole `json:"assumeRoleChain"`
}

type credentials struct {
	Source string `json:"source"`
}

type assumedRole struct {
	ARN string `json:"roleARN"`
}

// The buckets that use a ProviderConfig are in its account. So it never goes, and never moves to another.
func (p *planner) addProviderConfig() {
	role, o, setting := p.settings.AccountRole, p.own(keyProviderConfig), fault.Key("accounts", p.order.Spec.Team)
	const fix = "Delete it when no bucket uses it."
	if o != nil {
		switch account := aws.SplitARN(roleIn(o.Raw)).Account; {
		case role == "":
			p.notes = append(p.notes, "The setting accounts has no entry for the team, but the ProviderConfig default stays. "+fix)
			p.keep(keyProviderConfig)
			return
		case account != "" && account != aws.SplitARN(role).Account:
			p.notes = append(p.notes, "The setting accounts has another account for the team, but the ProviderConfig default stays in "+account+", because buckets cannot move. "+fix)
			p.keep(keyProviderConfig)
			return
		}
	}
	if role != "" && p.canUse(setting, providerConfigType) && p.mayAdd(keyProviderConfig) {
		spec := providerConfigSpec{Credentials: credentials{Source: "PodIdentity"}, Roles: []assumedRole{{ARN: role}}}
		p.add(keyProviderConfig, xr.Manifest(custom[providerConfigSpec]{providerConfigType, p.part(keyProviderConfig).meta(), spec}))
	}
}

// roleIn returns the role that a ProviderConfig ends up with, or "".
func roleIn(config *structpb.Struct) string {
	spec, _ := pbstruct.Read[providerConfigSpec](pbstruct.Object(config, "spec"))
	if len(spec.Roles) == 0 {
		return ""
	}
	return spec.Roles[len(spec.Roles)-1].ARN
}
