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
	role, o, setting := p.settings.AccountRole, p.Objects.Own(keyProviderConfig), fault.Key("accounts", p.order.Spec.Team)
	const fix = "Delete it when no bucket uses it."
	if o != nil {
		switch account := aws.SplitARN(roleIn(o.Raw)).Account; {
		case role == "":
			p.Notes = append(p.Notes, "The setting accounts has no entry for the team, but the ProviderConfig default stays. "+fix)
			return
		case account != "" && account != aws.SplitARN(role).Account:
			p.Notes = append(p.Notes, "The setting accounts has another account for the team, but the ProviderConfig default stays in "+account+", because buckets cannot move. "+fix)
			return
		}
	}
	if role != "" && p.canUse(setting, providerConfigType) && p.mayAdd(keyProviderConfig) {
		spec := providerConfigSpec{Credentials: credentials{Source: "PodIdentity"}, Roles: []assumedRole{{ARN: role}}}
		p.add(keyProviderConfig,
			xr.Manifest(custom[providerConfigSpec]{providerConfigType, p.part(keyProviderConfig).meta(), spec}))
	}
}

// roleIn returns the role that a ProviderConfig ends up with, or "".
func roleIn(config *structpb.Struct) string {
	spec := pbstruct.As[providerConfigSpec](config, "spec")
	if len(spec.Roles) == 0 {
		return ""
	}
	return spec.Roles[len(spec.Roles)-1].ARN
}
